"""What nights do when something happens elsewhere."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from games.accounts.models import Device
from games.history import signals as history
from games.history.models import Match
from games.nights import selectors, services
from games.nights.autopilot import job  # noqa: F401
from games.nights.commit import commit, touch
from games.nights.decide import attendance, places
from games.nights.models import Attendee, Reseating
from games.nights.play import online
from games.nights.topics import live_topic, tell_followers
from games.realtime import runtime
from games.store import signals as store
from games.tables import signals as tables
from games.tables.public import Change, Commit, TableState
from games.web import jobs
from games.web import signals as web
from games.web.database.compiling import compiled

web.fill_slots(
    {
        "lobby": "nights/lobby_banner.html",
        "table_head": "nights/table_head.html",
        "office_alerts": "nights/office.html",
    }
)


@receiver(tables.committed)
def _follow_tables(*, commits: list[Commit], **kwargs: Any) -> None:
    for night in {each.change.table.night for each in commits}:
        if night:
            runtime.refresh(live_topic(night))


@receiver(tables.reseated)
def _raise_revision(*, change: Change, **kwargs: Any) -> None:
    night = change.table.night
    if night and _as_shown(change.table) != _as_shown(change.before):
        Reseating.objects.create(night=night)
        tell_followers(night)
        online.watch_lent_seats(change.table)


@receiver(history.voiding)
def _follow_voiding(*, match: Match, **kwargs: Any) -> None:
    if match.night:
        # Afterwards, since acts lock the night first and history second.
        transaction.on_commit(partial(touch, match.night))


@receiver(store.time_zone_changed)
def _follow_time_zone(*, old: str, new: str, **kwargs: Any) -> None:
    services.keep_wall_clocks(old=old, new=new)


@receiver(post_save, sender=Device)
def _follow_sign_in(*, instance: Device, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:
        for (code,) in _nights_attended(instance.user_id):
            take_up = partial(
                commit, code, None, attendance.take_up_phone, user_id=instance.user_id
            )
            transaction.on_commit(take_up)


@compiled
def _nights_attended(user_id: int) -> QuerySet[Attendee, tuple[str]]:
    here = Attendee.objects.filter(user_id=user_id, status__in=Attendee.STAYING)
    return here.filter(night__ended_at=None).values_list("night__code")


@jobs.every(seconds=2)
def give_away_unused_places() -> None:
    for code in selectors.nights_with_unused_places():
        commit(code, None, places.fill)


def _as_shown(table: TableState) -> object:
    """All that a night's snapshot takes from a table, but for what changes with its status."""
    seats = [(s.name, s.user_id, s.holder_id, s.bot_level, s.left, s.stand_in) for s in table.seats]
    return table.status, seats
