"""Who is at the other end of a socket."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import QueryDict, parse_cookie

from games.accounts.access import devices
from games.accounts.access.authentication import signed_out
from games.web import address, limits
from games.web.address import Caller


@dataclass(frozen=True, slots=True)
class Identity:
    caller: Caller
    device_id: int | None = None


def identify(scope: dict[str, Any]) -> Identity:
    """By the Authorization header, else by the site's own cookie, else as nobody."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    peer = (scope.get("client") or [""])[0]
    origin = address.client_address(peer, headers.get("x-forwarded-for", ""))
    limits.REQUESTS_PER_ADDRESS.hit(origin)
    if (token := devices.bearer_token(headers.get("authorization", ""))) is not None:
        return by_token(token, origin)
    session_key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    if session_key and _from_own_site(headers) and not _spectates(scope):
        device = devices.by_session_key(session_key)
        if device is not None:
            return Identity(Caller(device.user_id, origin), device.pk)
    return Identity(Caller(None, origin))


def by_token(token: str, origin: str) -> Identity:
    device = devices.by_token(token)
    if device is None:
        raise signed_out()
    return Identity(Caller(device.user_id, origin), device.pk)


def _spectates(scope: dict[str, Any]) -> bool:
    return QueryDict(scope.get("query_string", b"")[:200]).get("spectate") == "1"


def _from_own_site(headers: dict[str, str]) -> bool:
    """Browsers send the cookie whichever site opens the socket, and say which one it was."""
    origin = headers.get("origin")
    if origin is None or origin == settings.PUBLIC_URL:
        return True
    try:
        return urlsplit(origin).netloc.lower() == headers.get("host", "?").lower()
    except ValueError:
        return False
