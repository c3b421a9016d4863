"""Visits the service as a player's phone would, to see what stands in the way."""

import base64
import http.client
import secrets
import ssl
from contextlib import closing
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from config.serving import proxy
from config.upkeep.findings import Finding, problem

TIMEOUT_SECONDS = 5


def answers(url: str) -> bool:
    try:
        return _get(url, "/healthz").status == http.HTTPStatus.OK
    except (OSError, http.client.HTTPException):
        return False


def findings(url: str) -> list[Finding]:
    handshake = {
        "Connection": "Upgrade",
        "Upgrade": "websocket",
        "Sec-WebSocket-Version": "13",
        "Sec-WebSocket-Key": base64.b64encode(secrets.token_bytes(16)).decode(),
    }
    try:
        # With the cookie, as a browser that has been redirected once.
        page = _get(url, "/rules/", {"Cookie": f"{proxy.REDIRECTED}=1"})
        socket = _get(url, "/ws/v1/lobby/", handshake)
    except ssl.SSLError as error:
        advice = _("%(url)s has no certificate that phones trust (%(cause)s). See the proxy's log.")
        return [problem(advice % {"url": url, "cause": error.reason})]
    except (OSError, http.client.HTTPException) as error:
        advice = _(
            "%(url)s does not answer (%(cause)s). Check that its name points to this server, "
            "that the proxy runs, and that the firewall lets it through."
        )
        return [problem(advice % {"url": url, "cause": error})]
    troubles = [each for each in page.getheader(proxy.HEADER, "").split() if each in proxy.TROUBLES]
    if page.status != http.HTTPStatus.OK and not troubles:
        advice = _("%(url)s answers with status %(status)d. Point the proxy at Game Night's port.")
        return [problem(advice % {"url": url, "status": page.status})]
    if socket.status != http.HTTPStatus.SWITCHING_PROTOCOLS:
        troubles.append("upgrade")
    well = Finding(_("Pages and live updates work at %(url)s/") % {"url": url})
    return [problem(str(proxy.TROUBLES[trouble])) for trouble in troubles] or [well]


def _get(url: str, path: str, headers: dict[str, str] | None = None) -> http.client.HTTPResponse:
    site = urlsplit(url)
    kind = http.client.HTTPSConnection if site.scheme == "https" else http.client.HTTPConnection
    with closing(kind(site.netloc, timeout=TIMEOUT_SECONDS)) as connection:
        connection.request("GET", path, headers=headers or {})
        return connection.getresponse()
