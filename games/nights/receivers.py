"""What nights do when something happens elsewhere."""

from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from games.accounts import signals as accounts
from games.accounts.models import User
from games.history import signals as history
from games.history.models import Match
from games.nights import selectors
from games.nights.autopilot import job  # noqa: F401
from games.nights.models import Act, Attendee
from games.nights.running import attendance, results
from games.nights.running.locking import changing, night_topic
from games.nights.wire import exports
from games.realtime import runtime
from games.tables import signals as tables
from games.tables.commit.sql import Commit
from games.tables.decide.state import Change
from games.web import signals as web

SLOTS = {"lobby": "nights/lobby_banner.html", "table_head": "nights/table_head.html"}


@receiver(web.filling_slot)
def _fill(*, slot: str, **kwargs: Any) -> str | None:
    return SLOTS.get(slot)


@receiver(tables.finding_code)
def _find(*, code: str, **kwargs: Any) -> str | None:
    return selectors.path_for_code(code)


@receiver(tables.committed)
def _follow_tables(*, commits: list[Commit], **kwargs: Any) -> None:
    for commit in commits:
        if night := commit.change.table.night:
            runtime.refresh(night_topic(night))


@receiver(history.voiding)
def _follow_voiding(*, match: Match, **kwargs: Any) -> None:
    if match.night:
        runtime.refresh(night_topic(match.night))


@receiver(tables.match_ended)
def _score(*, change: Change, **kwargs: Any) -> None:
    if change.table.night:
        results.settle(change.table)


@receiver(accounts.renamed)
def _rename(*, user: User, **kwargs: Any) -> None:
    for attendee in _attendances(user).filter(night__ended_at=None):
        with changing(attendee.night.code, even_if_ended=True) as night:
            attendance.set_name(night, attendee, user.display_name)


@receiver(accounts.erasing)
def _erase(*, user: User, name: str, **kwargs: Any) -> None:
    for attendee in _attendances(user):
        with changing(attendee.night.code, even_if_ended=True) as night:
            if not night.ended_at:
                attendance.depart(night, attendee, "removed")
            attendance.set_name(night, attendee, name)
    _attendances(user).update(family="")
    Act.objects.filter(player__user=user).update(note="")


@receiver(accounts.exporting)
def _export(*, user: User, **kwargs: Any) -> dict[str, Any]:
    return exports.personal_data(user)


@receiver(accounts.listing_participants)
def _attendees(**kwargs: Any) -> QuerySet[Any, Any]:
    return Attendee.objects.values("user_id")


@receiver(accounts.listing_participants)
def _hosts(**kwargs: Any) -> QuerySet[Any, Any]:
    return Act.objects.exclude(by=None).values("by_id")


def _attendances(user: User) -> QuerySet[Attendee]:
    return Attendee.objects.filter(user=user).select_related("night")
