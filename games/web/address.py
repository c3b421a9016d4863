"""Where this server is, and where a request came from."""

import functools
import ipaddress
import time
from dataclasses import dataclass
from typing import Any

import ifaddr
from django.conf import settings
from django.http import HttpRequest

# Adapters of containers, virtual machines and VPNs, which the shop's phones cannot reach.
VIRTUAL_ADAPTERS = ("docker", "br-", "veth", "virbr", "vbox", "vmnet", "tun", "utun", "tailscale")

_host, _port = "0.0.0.0", 8000


@dataclass(frozen=True, slots=True)
class Caller:
    """Whom a limit counts against: the person if known, else their address."""

    user_id: int | None
    address: str

    @property
    def key(self) -> int | str:
        return self.user_id or self.address


def caller(request: Any) -> Caller:
    return Caller(request.user.pk, request_address(request))


def request_address(request: HttpRequest) -> str:
    meta = request.META
    return client_address(meta.get("REMOTE_ADDR", ""), meta.get("HTTP_X_FORWARDED_FOR", ""))


def client_address(peer: str, forwarded_for: str) -> str:
    """Believes only as many hops as there are proxies; a client can write the rest itself."""
    hops = [hop.strip() for hop in forwarded_for.split(",") if hop.strip()]
    if 0 < settings.TRUSTED_PROXIES <= len(hops):
        return hops[-settings.TRUSTED_PROXIES]
    return peer


def listen_on(host: str, port: int) -> None:
    global _host, _port
    _host, _port = host, port


def http_url(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def loopback_only() -> bool:
    return not settings.PUBLIC_URL and _listens_on_loopback()


def public_url() -> str:
    """What QR codes point to, without a trailing slash."""
    if settings.PUBLIC_URL:
        return settings.PUBLIC_URL
    if _host in ("0.0.0.0", "::") or _listens_on_loopback():
        return http_url(_network_address(minute=int(time.monotonic() // 60)), _port)
    return http_url(_host, _port)


def context(request: HttpRequest) -> dict[str, Any]:
    return {"loopback_only": loopback_only()}


def _listens_on_loopback() -> bool:
    return _host in ("localhost", "::1") or _host.startswith("127.")


@functools.lru_cache(maxsize=1)
def _network_address(*, minute: int) -> str:
    """Read again each minute, since Wi-Fi may hand the machine a new address."""
    candidates = []
    for adapter in ifaddr.get_adapters():
        virtual = adapter.nice_name.lower().startswith(VIRTUAL_ADAPTERS)
        for entry in adapter.ips:
            if isinstance(entry.ip, str):
                ip = ipaddress.ip_address(entry.ip)
                if not ip.is_loopback and not ip.is_link_local:
                    home_network = entry.ip.startswith("192.168.")
                    candidates.append((virtual, not ip.is_private, not home_network, entry.ip))
    return min(candidates)[-1] if candidates else "127.0.0.1"
