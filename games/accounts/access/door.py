"""Who is let in: the store's door is open, waits for a host's approval, or is for members."""

from urllib.parse import urlencode

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from games.accounts import signals
from games.accounts.models import Device, User, banned
from games.store.models import Door
from games.store.selectors import current_store
from games.web.problems import Problem

WAITING_PATH = "/account/waiting/"


def require_admitted(user: User) -> None:
    """Call it before anyone joins, opens a table, signs up or checks in. It needs no query."""
    if not user.admitted:
        raise Problem("not_admitted", _("A host has to let you in first."), status=403)


def waiting() -> QuerySet[User]:
    """Those who wait to be let in, the longest first."""
    people = User.objects.filter(admitted=False, is_active=True).exclude(banned())
    # A guest who has signed out, or in as someone else, can never come back.
    signed_in = Exists(Device.objects.filter(user=OuterRef("pk")))
    return people.filter(Q(is_guest=False) | signed_in).order_by("pk")


def waiting_url(next_path: str) -> str:
    """The page that waits with a newcomer, and then takes them on to `next_path`."""
    return f"{WAITING_PATH}?{urlencode({'next': next_path})}"


def admits_newcomer(*, guest: bool) -> bool:
    """Whether someone who makes their own account now is in at once. It may refuse them."""
    door = current_store().door
    if guest and door == Door.MEMBERS:
        detail = _("Only members can play here. Sign in, or ask the staff for an account.")
        raise Problem("members_only", detail, status=403)
    return door != Door.APPROVAL


def admit(people: QuerySet[User]) -> None:
    """Checks nobody's authority."""
    if people.filter(admitted=False).update(admitted=True):
        announce()


def announce() -> None:
    transaction.on_commit(lambda: signals.waiting_changed.send(User))
