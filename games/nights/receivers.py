"""How nights hear of matches and of people's accounts."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from games.accounts import signals as people
from games.accounts.models import User
from games.nights import attendance, exports, results
from games.nights.locking import changing
from games.nights.models import Act, Attendee
from games.tables import signals as tables
from games.tables.state import Change


@receiver(tables.match_ended)
def _score(*, change: Change, **kwargs: Any) -> None:
    if change.table.night:
        results.settle(change.table)


@receiver(people.renamed)
def _rename(*, user: User, **kwargs: Any) -> None:
    for attendee in _attendances(user).filter(night__ended_at=None):
        with changing(attendee.night.code, even_if_ended=True) as night:
            attendance.set_name(night, attendee, user.display_name)


@receiver(people.erasing)
def _erase(*, user: User, name: str, **kwargs: Any) -> None:
    for attendee in _attendances(user):
        with changing(attendee.night.code, even_if_ended=True) as night:
            if not night.ended_at:
                attendance.depart(night, attendee, "removed")
            attendance.set_name(night, attendee, name)
    _attendances(user).update(family="")
    Act.objects.filter(player__user=user).update(note="")


@receiver(people.exporting)
def _export(*, user: User, **kwargs: Any) -> dict[str, Any]:
    return exports.personal_data(user)


@receiver(people.listing_participants)
def _attendees(**kwargs: Any) -> QuerySet[Any, Any]:
    return Attendee.objects.values("user_id")


@receiver(people.listing_participants)
def _hosts(**kwargs: Any) -> QuerySet[Any, Any]:
    return Act.objects.values("by_id")


def _attendances(user: User) -> QuerySet[Attendee]:
    return Attendee.objects.filter(user=user).select_related("night")
