"""Which of this computer's network addresses the shop's phones can reach. It sends no packet."""

import ipaddress
from dataclasses import dataclass

import ifaddr

# Adapters of containers, virtual machines, VPNs and hotspots. Linux and macOS name them so:
VIRTUAL_ADAPTERS = (
    *("docker", "br-", "veth", "podman", "cni", "lxc", "lxd", "incus", "flannel"),
    *("virbr", "vbox", "vmnet", "vmenet", "vnic", "bridge1", "ap0", "ap1", "uap", "awdl", "llw"),
    *("tun", "utun", "tap", "wg", "ppp", "ipsec", "tailscale", "zt", "feth", "ham", "nordlynx"),
)
# Windows describes them with one of these words:
VIRTUAL_WORDS = (
    *("virtual", "vmware", "hyper-v", "wsl", "loopback", "bluetooth", "wi-fi direct"),
    *("vpn", "tunnel", "tap-", "wintun", "wireguard", "zerotier", "hamachi", "anyconnect"),
    *("fortinet", "pangp", "juniper", "sonicwall", "warp", "remote ndis", "apple mobile"),
)
# The networks that such programs make, whatever the adapter is called.
VIRTUAL_NETWORKS = [
    ipaddress.ip_network(network)
    for network in (
        "192.168.56.0/24",  # VirtualBox
        "192.168.137.0/24",  # Windows' hotspot
        "10.42.0.0/24",  # Linux's hotspot
        "172.20.10.0/28",  # A tethered iPhone
        "10.211.55.0/24",  # Parallels
        "100.64.0.0/10",  # Tailscale
    )
]


@dataclass(frozen=True, slots=True)
class Adapter:
    name: str
    ip: str
    unlikely: bool


def ranked() -> list[Adapter]:
    """The likeliest first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            if isinstance(entry.ip, str):
                ip = ipaddress.IPv4Address(entry.ip)
                if not ip.is_loopback and not ip.is_link_local:
                    # An address that is alone in its network is one end of a tunnel.
                    unlikely = entry.network_prefix == 32 or _is_virtual(adapter.nice_name, ip)
                    found.append(Adapter(adapter.nice_name, entry.ip, unlikely))
    return sorted(found, key=_doubts)


def _is_virtual(name: str, ip: ipaddress.IPv4Address) -> bool:
    return (
        name.lower().startswith(VIRTUAL_ADAPTERS)
        or any(word in name.lower() for word in VIRTUAL_WORDS)
        or any(ip in network for network in VIRTUAL_NETWORKS)
    )


def _doubts(adapter: Adapter) -> tuple[object, ...]:
    # The first address of a network is its router's, so this computer made that network itself.
    own_network = adapter.ip.endswith(".1")
    public = not ipaddress.IPv4Address(adapter.ip).is_private
    return adapter.unlikely, own_network, public, not adapter.ip.startswith("192.168."), adapter.ip
