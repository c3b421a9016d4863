"""Matches as a spreadsheet: one row for each seat, oldest match first."""

import json
from collections.abc import Iterator
from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from django.db.models import QuerySet
from django.http import StreamingHttpResponse

from games.history import services
from games.history.models import Match, Participant
from games.store import spreadsheet
from games.store.selectors import current_store

BATCH = 500
MATCH_COLUMNS = {
    "match": "uuid",
    "game": "game",
    "table": "table_id",
    "night": "night",
    "started": "started_at",
    "ended": "ended_at",
    "status": "status",
    "rated": "rated",
    "void": "voided",
    "demo": "demo",
    "options": "options",
}
SEAT_COLUMNS = {
    "seat": "seat",
    "name": "name",
    "user_id": "user_id",
    "kind": "kind",
    "team": "team",
    "place": "place",
    "outcome": "outcome",
    "left_early": "left",
    "played_for": "played_for",
}


def chosen_matches(
    *, game: str = "", night: str = "", since: date | None = None, until: date | None = None
) -> QuerySet[Match]:
    """The days are the store's, and both are included."""
    zone = ZoneInfo(current_store().time_zone)
    filters = {
        "game": game,
        "night": night,
        "started_at__gte": since and datetime.combine(since, time.min, zone),
        "started_at__lte": until and datetime.combine(until, time.max, zone),
    }
    return Match.objects.filter(**{name: value for name, value in filters.items() if value})


def matches_csv(matches: QuerySet[Match]) -> StreamingHttpResponse:
    services.catch_up()
    return spreadsheet.csv_response("matches.csv", [*MATCH_COLUMNS, *SEAT_COLUMNS], _rows(matches))


def _rows(matches: QuerySet[Match]) -> Iterator[list[Any]]:
    rows = matches.prefetch_related(None).order_by("pk").values_list("pk", *MATCH_COLUMNS.values())
    last = 0
    while batch := list(rows.filter(pk__gt=last)[:BATCH]):
        cells = {pk: [*rest, json.dumps(options, sort_keys=True)] for pk, *rest, options in batch}
        seats = Participant.objects.filter(match_id__in=cells)
        for pk, *seat in seats.values_list("match_id", *SEAT_COLUMNS.values()):
            yield [*cells[pk], *seat]
        last = batch[-1][0]
