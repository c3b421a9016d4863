"""Writes a delivery for each webhook that wants an event, in the event's own transaction.

Only what anyone may see is told: nothing of an unlisted night or a private match.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from games.nights import selectors as nights
from games.nights.models import Night
from games.notices.models import Delivery, Event, Webhook
from games.tables.decide.state import TableState
from games.web import address
from games.web.database import plain_sql

LIFETIME = timedelta(days=1)
# A change of any other field is the host's own business.
SHOWN = {"name", "starts_at", "doors_open_at", "where", "capacity", "prize"}

Names = Iterable[tuple[int | None, str]]


def match_ended(table: TableState) -> None:
    people = [(seat.user_id, seat.name) for seat in table.seats]
    shown = table.visibility == "public" and table.ranks is not None
    if not (shown and any(user_id for user_id, _name in people)):
        return
    # Most stores have none, and the match's last move waits for this.
    if not plain_sql.rows("SELECT 1 FROM notices_webhook WHERE active LIMIT 1"):
        return
    if webhooks := _wanting(Event.MATCH_FINISHED):
        seats = [
            {
                "seat": number,
                "name": seat.name,
                "kind": "bot" if seat.bot_level else "human",
                "outcome": finish.outcome,
                "place": finish.place,
            }
            for number, (seat, finish) in enumerate(zip(table.seats, table.finishes, strict=True))
        ]
        data = {
            "id": table.match_id,
            "game": table.slug,
            "table": table.code,
            "night": table.night,
            "url": address.public_url() + reverse("match", args=[table.match_id]),
            "ended_at": table.changed_at,
            "seats": seats,
        }
        write(webhooks, Event.MATCH_FINISHED, data, people)


def night_event(event: Event, night: Night) -> None:
    if not night.listed:
        return
    webhooks = _wanting(event)
    # A series schedules and changes eight nights at once. A channel hears only of the next.
    in_bulk = night.series and event in (Event.NIGHT_SCHEDULED, Event.NIGHT_CHANGED)
    earlier = _series_of(night).filter(starts_at__range=(timezone.now(), night.starts_at))
    if webhooks and in_bulk and earlier.exists():
        webhooks = [each for each in webhooks if not each.is_channel]
    write(webhooks, event, _night(night))


def night_ended(night: Night) -> None:
    if not night.listed:
        return
    if webhooks := _wanting(Event.NIGHT_ENDED):
        evening = nights.evening(night)
        attendees = {attendee.pk: attendee for attendee in evening.attendees}
        standings = [
            {
                "name": attendees[tally.player].name,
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
    _announce_next(night)


def _announce_next(night: Night) -> None:
    later = _series_of(night).filter(starts_at__gt=night.starts_at, listed=True)
    if night.series and (coming := later.order_by("starts_at").first()):
        channels = [each for each in _wanting(Event.NIGHT_SCHEDULED) if each.is_channel]
        write(channels, Event.NIGHT_SCHEDULED, _night(coming))


def write(
    webhooks: Sequence[Webhook], event: str, data: dict[str, Any], people: Names = ()
) -> list[Delivery]:
    names = defaultdict(list)
    for user_id, name in people:
        if user_id is not None:
            names[str(user_id)].append(name)
    plain, expires_at = msgspec.to_builtins(data), timezone.now() + LIFETIME
    return Delivery.objects.bulk_create(
        Delivery(webhook=webhook, event=event, data=plain, people=names, expires_at=expires_at)
        for webhook in webhooks
    )


def naming(user_id: int) -> QuerySet[Delivery]:
    return Delivery.objects.filter(people__has_key=str(user_id)).order_by("pk")


def erase(user_id: int, stand_in: str) -> None:
    for delivery in naming(user_id).select_for_update():
        names = delivery.people.pop(str(user_id))
        for rows in ("seats", "standings", "winners"):
            for row in delivery.data.get(rows, ()):
                row["name"] = stand_in if row["name"] in names else row["name"]
        delivery.save(update_fields=["data", "people"])


def merge(source_id: int, target_id: int) -> None:
    for delivery in naming(source_id).select_for_update():
        delivery.people.setdefault(str(target_id), []).extend(delivery.people.pop(str(source_id)))
        delivery.save(update_fields=["people"])


def _wanting(event: Event) -> list[Webhook]:
    return [webhook for webhook in Webhook.objects.filter(active=True) if event in webhook.events]


def _series_of(night: Night) -> QuerySet[Night]:
    return Night.objects.filter(series=night.series, ended_at=None).exclude(pk=night.pk)


def _night(night: Night) -> dict[str, Any]:
    return {
        **{field: getattr(night, field) for field in sorted(SHOWN)},
        "code": night.code,
        "url": address.public_url() + night.get_absolute_url(),
        "series": night.series or None,
        "cancelled": night.cancelled,
        "cancel_reason": night.cancel_reason,
    }
