"""Which addresses the server may call. Nothing here resolves a name or opens a socket."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
# What some versions of Python call global: protocol assignments, tunnels that lead to any IPv4
# address, documentation, and Azure's service for its own machines.
_SPECIAL = [
    ip_network(network)
    for network in (
        *("192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32"),
        *("2001::/23", "2002::/16", "3fff::/20"),
    )
]
_LOCAL_DOMAINS = {"localhost", "localdomain", "local", "internal", "lan", "home", "arpa"}
# The last label begins with a letter, since resolvers read 0x7f.1 or 127.1 as an address.
_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)+([a-z][a-z0-9-]{1,62})\.?")
_PORTS = {"http": 80, "https": 443}


class NotAllowed(ValueError):
    """It is neither https on the public internet nor a listed exception."""


@dataclass(frozen=True, slots=True)
class Target:
    secure: bool
    host: str
    port: int
    path: str
    # The owner has listed it, so it may have any address.
    listed: bool

    @property
    def origin(self) -> str:
        scheme = "https" if self.secure else "http"
        port = "" if self.port == _PORTS[scheme] else f":{self.port}"
        return f"{scheme}://{_bracketed(self.host)}{port}"


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if address in _NAT64:  # How a network without IPv4 reaches the address in its last bytes.
        return is_public(IPv4Address(address.packed[-4:]))
    if address.version == 6 and address not in _UNICAST:
        return False
    special = address.is_multicast or any(address in network for network in _SPECIAL)
    return address.is_global and not special


def target_of(url: str, exceptions: Collection[str]) -> Target:
    """Raises NotAllowed. A name that passes may still lead anywhere: `calls` checks that."""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        port = _PORTS[parts.scheme] if parts.port is None else parts.port
    except (ValueError, KeyError) as error:
        raise NotAllowed from error
    well_formed = url.isprintable() and not re.search(r"[\s\\]", url) and "@" not in parts.netloc
    listed = f"{_bracketed(host)}:{port}" in {each.lower() for each in exceptions}
    secure = parts.scheme == "https"
    if not (well_formed and port and parts.scheme in _PORTS):
        raise NotAllowed
    if not (listed or (secure and _may_be_public(host))):
        raise NotAllowed
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(secure, host, port, quote(path, safe="%/:=&?~+!$,;'@()*[]"), listed)


def validate_url(url: str) -> None:
    try:
        target_of(url, settings.OUTBOUND_ALLOW)
    except NotAllowed:
        raise ValidationError(
            _("Use an https:// address on the public internet, with no username or password.")
        ) from None


def _may_be_public(host: str) -> bool:
    try:
        return is_public(ip_address(host))
    except ValueError:
        name = _NAME.fullmatch(host)
        return name is not None and len(host) <= 254 and name[2] not in _LOCAL_DOMAINS


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host
