"""How the store's owner gets in: by a link that only the server's terminal shows."""

from django.db import transaction
from django.utils.translation import gettext as _

from games.accounts import selectors, services
from games.accounts.access import links
from games.accounts.models import SignInLink, User
from games.web import address, qr


def first_run_notice(*, base_url: str) -> list[str]:
    if selectors.owners().exists():
        return []
    link = links.new_link(user=None, base_url=base_url)
    heading = _("To make the owner's admin login, open this link. It works once:")
    return [heading, *ways_to_open(link.url, base_url=base_url)]


def ways_to_open(url: str, *, base_url: str) -> list[str]:
    """The link, and where a phone can reach the server, its QR code."""
    lines = [f"  {url}"]
    if address.loopback_only():
        return lines
    elsewhere = address.public_url() + url.removeprefix(base_url)
    if elsewhere != url:
        lines += [_("or, from another device:"), f"  {elsewhere}"]
    return [*lines, *qr.terminal_lines(elsewhere)]


@transaction.atomic
def create_owner(*, token: str, username: str, password: str, display_name: str = "") -> User:
    """A refused username or password leaves the link unused."""
    # Every start prints a link. Locking them all lets only one of them make an owner.
    unused = SignInLink.objects.filter(user=None)
    list(unused.select_for_update().order_by("pk"))
    if links.use_link(token).user is not None:
        raise links.spent()
    unused.delete()
    return services.create_member(
        username=username,
        password=password,
        display_name=display_name,
        is_staff=True,
        is_superuser=True,
    )
