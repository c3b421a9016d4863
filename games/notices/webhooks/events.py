"""Writes a delivery for each webhook that wants an event, in the event's own transaction.

Only what anyone may see is told: nothing of an unlisted night or a private match.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.history.models import Match
from games.nights import selectors as nights
from games.nights.models import Night
from games.notices import deliveries
from games.notices.models import ROWS_OF_PEOPLE, Delivery, Event, Webhook
from games.series import announcing
from games.tables.public import TableState
from games.web import address
from games.web.database.compiling import compiled
from games.work import tasks

LIFETIME = timedelta(days=1)
# A change of any other field is the host's own business.
SHOWN = {"name", "starts_at", "doors_open_at", "where", "capacity", "prize"}
SEAT_FIELDS = ("seat", "name", "kind", "place", "team", "score")

Names = Iterable[tuple[int | None, str]]


def match_ended(table: TableState) -> None:
    if table.visibility == "public" and table.ranks is not None and _active():
        match_result(Match.objects.get(uuid=str(table.match_id)))


@compiled
def _active() -> QuerySet[Webhook]:
    return Webhook.objects.filter(active=True)


def match_result(match: Match, *, corrected: bool = False) -> None:
    if not match.public or not (webhooks := _wanting(Event.MATCH_FINISHED)):
        return
    seats = list(match.participants.all())
    if not (match.is_real or any(seat.user_id for seat in seats)):  # Only bots played.
        return
    data = {
        "id": match.uuid,
        "game": match.game,
        "real": match.is_real,
        "real_game": match.real_game or None,
        "corrected": corrected,
        "voided": match.voided,
        "table": match.table_id or "",
        "night": match.night or None,
        "url": address.public_url() + match.get_absolute_url(),
        "ended_at": match.ended_at,
        "seats": [
            {
                **{field: getattr(seat, field) for field in SEAT_FIELDS},
                "player_id": seat.user_id,
                "outcome": seat.result,
            }
            for seat in seats
        ],
    }
    people = [(seat.user_id or seat.holder, seat.name) for seat in seats]
    write(webhooks, Event.MATCH_FINISHED, data, people)


def night_event(event: Event, night: Night) -> None:
    """A channel hears of a series one night at a time, and then of what becomes of that night."""
    if night.listed and (webhooks := _wanting(event)):
        if night.series and event != Event.NIGHT_BEGAN and not announcing.was_announced(night):
            webhooks = [each for each in webhooks if not each.is_channel]
        write(webhooks, event, _night(night))
    _announce_later(night)


def night_ended(night: Night) -> None:
    if night.listed and (webhooks := _wanting(Event.NIGHT_ENDED)):
        evening = nights.night_state(night)
        attendees = {attendee.pk: attendee for attendee in evening.attendees}
        standings = [
            {
                "name": attendees[tally.player].name,
                "player_id": attendees[tally.player].user_id,
                "rank": tally.rank,
                "points": tally.points,
                "wins": tally.wins,
                "played": tally.played,
            }
            for tally in evening.standings
        ]
        winners = [row for row in standings if row["rank"] == 1 and row["points"]]
        data = _night(night) | {"standings": standings, "winners": winners}
        if not winners:
            webhooks = [each for each in webhooks if not each.is_channel]
        write(webhooks, Event.NIGHT_ENDED, data, ((a.user_id, a.name) for a in evening.attendees))
    _announce_later(night)


def _announce_later(night: Night) -> None:
    """After the commit, since one edit of a series can change all of its nights."""
    if night.series and Webhook.objects.filter(active=True, format=Webhook.Format.DISCORD).exists():
        tasks.enqueue(announce_next, {"series": night.series})


@tasks.register("notices.announce_next", _("Announcing the next night"))
def announce_next(*, series: str) -> None:
    if night := announcing.announce_next(series):
        channels = [each for each in _wanting(Event.NIGHT_SCHEDULED) if each.is_channel]
        write(channels, Event.NIGHT_SCHEDULED, _night(night))


def take_next_nights_as_known() -> None:
    """For a new channel, whose readers must hear if the next night is cancelled."""
    coming = Night.objects.filter(ended_at=None).exclude(series="")
    for series in set(coming.values_list("series", flat=True)):
        announcing.announce_next(series)


def write(
    webhooks: Sequence[Webhook], event: str, data: dict[str, Any], people: Names = ()
) -> list[Delivery]:
    names: dict[str, list[str]] = {}
    for user_id, name in people:
        if user_id is not None:
            names.setdefault(str(user_id), []).append(name)
    plain, expires_at = msgspec.to_builtins(data), timezone.now() + LIFETIME
    return deliveries.store(
        Delivery(webhook=webhook, event=event, data=plain, people=names, expires_at=expires_at)
        for webhook in webhooks
    )


def naming(user_id: int) -> QuerySet[Delivery]:
    return Delivery.objects.filter(people__has_key=str(user_id)).order_by("pk")


def erase(user_id: int, stand_in: str) -> None:
    """A name that is no other account's goes too, since it may be their companion's."""
    for delivery in naming(user_id).select_for_update():
        own = delivery.people.pop(str(user_id))
        others = {name for names in delivery.people.values() for name in names}
        for row in _rows(delivery):
            if row.get("player_id") not in (None, user_id) or row.get("kind") == "bot":
                continue
            if row["name"] in own or row["name"] not in others:
                row.update(name=stand_in, player_id=None)
        delivery.save(update_fields=["data", "people"])


def merge(source_id: int, target_id: int) -> None:
    for delivery in naming(source_id).select_for_update():
        delivery.people.setdefault(str(target_id), []).extend(delivery.people.pop(str(source_id)))
        for row in _rows(delivery):
            if row.get("player_id") == source_id:
                row["player_id"] = target_id
        delivery.save(update_fields=["data", "people"])


def _rows(delivery: Delivery) -> list[dict[str, Any]]:
    return [row for field in ROWS_OF_PEOPLE for row in delivery.data.get(field, ())]


def _wanting(event: Event) -> list[Webhook]:
    return [webhook for webhook in _active() if event in webhook.events]


def _night(night: Night) -> dict[str, Any]:
    return {
        **{field: getattr(night, field) for field in sorted(SHOWN)},
        "code": night.code,
        "url": address.public_url() + night.get_absolute_url(),
        "series": night.series or None,
        "cancelled": night.cancelled,
        "cancel_reason": night.cancel_reason,
    }
