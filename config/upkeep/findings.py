"""What is well with this computer and what is not, in words that an owner can act on."""

import shutil
import sys
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from config.backups import automatic
from config.serving import proxy
from config.upkeep import network, notes
from games.web import address
from games.web.address import adapters

LOW_DISK_BYTES = 500_000_000
A_MINUTE, OVERDUE = timedelta(minutes=1), timedelta(days=2)
# A full shop: 150 phones, each at a table and following the night, and some TVs.
ENOUGH_SOCKETS = 320


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    is_problem: bool = False


def problem(text: str) -> Finding:
    return Finding(text, is_problem=True)


def of_address() -> list[Finding]:
    if address.loopback_only():
        return [Finding(_("Only this computer can reach the games. To let phones in, add --lan."))]
    found = [Finding(_("Players join at %(url)s/") % {"url": address.public_url()})]
    return found + ([] if settings.PUBLIC_URL else _of_adapters()) + of_posters()


def _of_adapters() -> list[Finding]:
    noted, ip, present = notes.read(), address.network_address(), adapters.ranked()
    if ip == address.LOOPBACK:
        return [problem(_("This computer is on no network. Connect it to the shop's Wi-Fi."))]
    found = [problem(noted.name_failure)] if noted.name_failure else []
    if noted.adapter and not any(noted.adapter in (each.name, each.ip) for each in present):
        gone = _("The network that you chose, %(name)s, is not connected.")
        found.append(problem(gone % {"name": noted.adapter}))
    elif not noted.adapter and any(each.ip == ip and each.unlikely for each in present):
        doubt = _(
            "That address seems to belong to a VPN, a hotspot or a virtual machine. If phones "
            "cannot open it, connect this computer to the same Wi-Fi as they use."
        )
        found.append(problem(doubt))
    others = ", ".join(network.label(each) for each in present if each.ip != ip)
    if others and address.listens_everywhere():
        also = _(
            "This computer also has %(addresses)s. If phones cannot connect, choose one of "
            "those, in the admin or with --address."
        )
        found.append(Finding(also % {"addresses": others}))
    return found


def of_posters() -> list[Finding]:
    if not (former := notes.read().former_url):
        return []
    moved = _(
        "The address has changed, and posters and sign-in codes that show %(former)s are stale. "
        "Print them again. Phones are signed out at the new address. To give a guest their account "
        "back, make them a sign-in link in the night's console or under People."
    )
    return [problem(moved % {"former": former})]


def of_proxy() -> list[Finding]:
    return [problem(str(proxy.TROUBLES[trouble])) for trouble in proxy.recent_troubles()]


def of_limits() -> list[Finding]:
    if not (sockets := notes.read().most_sockets):
        return []
    holds = _(
        "This computer can hold %(count)d live connections. A phone or a TV needs one or two."
    )
    found = [Finding(holds % {"count": sockets})]
    if sockets < ENOUGH_SOCKETS:
        found.append(problem(_("For more, raise the limit of open files: ulimit -n 4096.")))
    elif sys.platform == "win32":
        found.append(Finding(_("That is Windows' limit. For more, use a Mac or Linux.")))
    if not settings.THROTTLE:
        found.append(problem(_("Nothing limits what one visitor does. Unset GAMENIGHT_THROTTLE.")))
    if settings.DEBUG:
        found.append(problem(_("Error pages show secrets. Unset GAMENIGHT_DEBUG.")))
    return found


def of_disk() -> list[Finding]:
    free = shutil.disk_usage(settings.DATA_DIR).free
    facts = {"folder": settings.DATA_DIR, "free": filesizeformat(free)}
    if free < LOW_DISK_BYTES:
        low = _("Only %(free)s is free for %(folder)s. Make room: a full disk stops every game.")
        return [problem(low % facts)]
    return [Finding(_("%(free)s is free for %(folder)s.") % facts)]


def of_backups() -> list[Finding]:
    if not settings.BACKUPS:
        return [Finding(_("Automatic backups are turned off by GAMENIGHT_BACKUPS."))]
    found = []
    if backups := automatic.kept():
        age = timezone.now() - backups[0].made_at
        last = _("The last backup was made %(time)s ago.") % {"time": timesince(backups[0].made_at)}
        found.append(Finding(last if age >= A_MINUTE else _("The last backup was made just now.")))
        if age > OVERDUE:
            found.append(problem(_("That is too long. Game Night makes one daily while it runs.")))
    else:
        found.append(problem(_("There is no backup yet. Game Night makes one when it starts.")))
    if failure := notes.read().backup_failure:
        advice = _("Make room there, or plug its drive in. Play goes on, and it is tried again.")
        found.append(problem(f"{failure} {advice}"))
    return found
