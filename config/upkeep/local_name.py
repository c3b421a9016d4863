"""A name such as gamenight.local, which phones look up on the shop's network by multicast DNS."""

from typing import TYPE_CHECKING

from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from zeroconf import Zeroconf

SERVICE = "_http._tcp.local."


class NameFailed(Exception):
    pass


class Announcer:
    def __init__(self) -> None:
        self._announced: tuple[str, str, int] | None = None
        self._responder: Zeroconf | None = None

    def announce(self, name: str, ip: str, port: int) -> None:
        """Answers for the name, on the adapter with this address only. No name ends it."""
        if self._announced != (name, ip, port):
            self.stop()
            if name:
                self._register(name, ip, port)
            self._announced = (name, ip, port)

    def stop(self) -> None:
        responder, self._responder, self._announced = self._responder, None, None
        if responder:
            responder.close()

    def _register(self, name: str, ip: str, port: int) -> None:
        import zeroconf  # Only here, since most servers have no name, and start sooner without.

        service = zeroconf.ServiceInfo(
            SERVICE, f"{name}.{SERVICE}", port, server=f"{name}.local.", parsed_addresses=[ip]
        )
        try:
            self._responder = zeroconf.Zeroconf(interfaces=[ip])
            self._responder.register_service(service)
        except zeroconf.NonUniqueNameException:
            self.stop()
            taken = _("Another computer on this network is called %(name)s.local already.")
            raise NameFailed(taken % {"name": name}) from None
        except (OSError, zeroconf.Error) as error:
            self.stop()
            failed = _("The name %(name)s.local cannot be announced: %(cause)s.")
            raise NameFailed(failed % {"name": name, "cause": repr(error)}) from None
