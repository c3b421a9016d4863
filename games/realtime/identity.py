"""Who is at the other end of a socket."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.http import QueryDict, parse_cookie

from games.accounts.access import authentication, devices, privacy, routes, tv_links
from games.accounts.access.privacy import Credentials
from games.accounts.access.sessions import SessionStore
from games.web import address, limits
from games.web.address import Caller
from games.web.problems import Problem


@dataclass(frozen=True, slots=True)
class Identity:
    caller: Caller
    device_id: int | None = None
    tv_link_id: int | None = None
    # Whether they were let in, and so keep their socket when the door closes.
    admitted: bool = False
    # Why a visitor may not read yet. They can still send `auth`.
    refusal: Problem | None = None


def identify(scope: dict[str, Any]) -> Identity:
    """By the Authorization header, else by the site's own cookies, else as a visitor."""
    headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}
    peer = (scope.get("client") or [""])[0]
    origin = address.client_address(peer, headers.get("x-forwarded-for", ""))
    limits.REQUESTS_PER_ADDRESS.hit(origin)
    if (token := devices.bearer_token(headers.get("authorization", ""))) is not None:
        return by_token(token, origin, scope["path"])
    cookies = parse_cookie(headers.get("cookie", "")) if _from_own_site(headers) else {}
    key = cookies.get(settings.SESSION_COOKIE_NAME, "")
    device = devices.by_session(SessionStore(key))
    credentials = Credentials(device=device, tv_link=tv_links.by_cookies(cookies))
    try:
        return _checked(credentials, origin, scope["path"], spectates=_spectates(scope))
    except Problem as problem:
        if device is not None:
            raise
        return Identity(Caller(None, origin), refusal=problem)


def by_token(token: str, origin: str, path: str) -> Identity:
    return _checked(authentication.by_token(token), origin, path)


def refused(identities: set[Identity]) -> set[Identity]:
    """Those whose sign-in, TV link or open door has gone since they connected."""
    live_devices = devices.still_live({each.device_id for each in identities if each.device_id})
    gone = {each for each in identities if each.device_id and each.device_id not in live_devices}
    outsiders = {each for each in identities if not (each.admitted or each.refusal)}
    if outsiders and not privacy.names_are_public():
        live_links = set(tv_links.live().values_list("pk", flat=True))
        gone |= {each for each in outsiders if each.tv_link_id not in live_links}
    return gone


def _checked(
    credentials: Credentials, origin: str, path: str, *, spectates: bool = False
) -> Identity:
    device, route = credentials.device, f"WS {path.rstrip('/')}/"
    privacy.require_access(route, credentials)
    link = credentials.tv_link if route in routes.TV_FEEDS else None
    tv_link_id = link.pk if link else None
    if device is None:
        return Identity(Caller(None, origin), tv_link_id=tv_link_id)
    user = device.user
    caller = Caller(user.pk if user.admitted and not spectates else None, origin, device.lent_for)
    return Identity(caller, device.pk, tv_link_id, admitted=user.admitted)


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
