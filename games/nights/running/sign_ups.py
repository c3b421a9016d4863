"""Who has a place, and who waits for one. Whoever is checked in has a place.

Every change is made under the night's lock, so two processes cannot give away one place.
"""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.nights import signals
from games.nights.models import MOST_PLAYERS, Attendee, Night, SignUp
from games.nights.running.locking import locked, publish
from games.web import limits
from games.web.problems import Problem

MOST_WAITING = 500
# Someone who gets a place once the night is under way has this long to check in.
TIME_TO_COME = timedelta(minutes=10)


def add(night: Night, user: User) -> bool:
    """Gives a place, or else a turn on the waiting list. False if they had either already."""
    if night.sign_ups.filter(user=user, missed=False).exists():
        return False
    if limits.reached(_waiting(night).count(), MOST_WAITING):
        raise Problem("night_full", _("This night is full, and so is its waiting list."))
    now = timezone.now()
    fill_places(night, now)
    night.sign_ups.filter(user=user).delete()
    has_place = _find_place(night, now)
    due_at = _due(night, now) if has_place else None
    night.sign_ups.create(user=user, has_place=has_place, due_at=due_at)
    return True


def take_place(night: Night, user: User) -> None:
    """For someone who is checking in. Those who wait are served first."""
    theirs = night.sign_ups.filter(user=user)
    if theirs.filter(has_place=True).exists():
        return
    now = timezone.now()
    fill_places(night, now)
    if theirs.filter(has_place=True).exists():
        return
    if not _find_place(night, now):
        raise Problem("night_full", _("This night is full. Sign up to wait for a place."))
    theirs.delete()
    night.sign_ups.create(user=user, has_place=True)


def drop(night: Night, user_id: int) -> bool:
    """False if they had not signed up."""
    dropped = night.sign_ups.filter(user_id=user_id).delete()[0]
    fill_places(night)
    return bool(dropped)


def fill_places(night: Night, now: datetime | None = None) -> bool:
    """Moves people up from the waiting list, in order, and says whether anyone moved."""
    now, moved = now or timezone.now(), False
    while not night.ended_at and (first := _waiting(night).first()) and _find_place(night, now):
        first.has_place, first.moved_up_at, first.due_at = True, now, _due(night, now)
        first.save()
        signals.place_freed.send(None, night=night, user=first.user)
        moved = True
    return moved


def begin(night: Night, now: datetime) -> None:
    """The first round is the start, also when a host is early or late with it."""
    night.sign_ups.filter(has_place=True, moved_up_at=None).update(due_at=now)
    night.sign_ups.filter(has_place=True, due_at=None).update(due_at=now)
    fill_places(night, now)


def give_away_unused_places(now: datetime | None = None) -> None:
    now = now or timezone.now()
    open_nights = Night.objects.filter(ended_at=None)
    crowded = open_nights.filter(sign_ups__has_place=False, sign_ups__missed=False)
    due = _overdue(now).filter(night__in=crowded).order_by()
    for code in list(due.values_list("night__code", flat=True).distinct()):
        with locked(code, even_if_ended=True) as night:
            if fill_places(night, now):
                publish(night)


def _waiting(night: Night) -> QuerySet[SignUp]:
    return night.sign_ups.filter(has_place=False, missed=False)


def _overdue(now: datetime) -> QuerySet[SignUp]:
    here = Attendee.objects.filter(night=OuterRef("night"), user=OuterRef("user"))
    late = Q(due_at__lte=now) | Q(due_at=None, night__starts_at__lte=now)
    return SignUp.objects.filter(late, ~Exists(here.filter(status__in=Attendee.STAYING))).filter(
        has_place=True
    )


def _find_place(night: Night, now: datetime) -> bool:
    """If need be, it frees an unused one. So a latecomer keeps theirs until it is wanted."""
    places = night.capacity or MOST_PLAYERS
    lacking = night.sign_ups.filter(has_place=True).count() - places + 1
    if lacking <= 0:
        return True
    # Of the no-shows, the last to sign up go first. Several go if the capacity was lowered.
    unused = _overdue(now).filter(night=night).order_by("-pk").values_list("pk", flat=True)
    if len(taken := list(unused[:lacking])) < lacking:
        return False
    night.sign_ups.filter(pk__in=taken).update(has_place=False, missed=True)
    return True


def _due(night: Night, now: datetime) -> datetime | None:
    return now + TIME_TO_COME if night.began_at or night.starts_at <= now else None
