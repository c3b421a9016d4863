"""A series' league, worked out from its nights whenever it is read.

Nothing is stored, so whatever changes a night's standings changes the league.
"""

import functools
from collections import defaultdict
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet

from games.accounts.models import User
from games.nights import selectors as nights
from games.nights.models import Adjustment, Attendee, Night
from games.series import scoring
from games.series.models import Series
from games.web import lanes
from games.web.text import distinct_name, letters

REMEMBERED_NIGHTS = 400


@dataclass
class League:
    series: Series
    nights: list[Night]
    entries: list[scoring.Entry]
    names: dict[int, str]

    def entry_of(self, user_id: int | None) -> scoring.Entry | None:
        return next((entry for entry in self.entries if entry.user_id == user_id), None)


def league(series: Series) -> League:
    lanes.MATCHES.enter()
    counted = list(_counted_nights(series))
    names = _names(series)
    results = defaultdict(list)
    for night in lanes.paced(counted):
        found = _remembered(night.code, night.revision) if night.ended_at else _read(night)
        for user_id, result in found:
            if user_id in names:
                results[user_id].append(result)
    return League(series, counted, scoring.standings(results, series.best_nights), names)


def adjustments(series: Series) -> QuerySet[Adjustment]:
    """Those that count, the newest first."""
    listed = _attendances(series).exclude(status="removed")
    found = Adjustment.objects.filter(attendee__in=listed)
    return found.select_related("attendee__night", "attendee__user").order_by("-pk")


def _counted_nights(series: Series) -> QuerySet[Night]:
    adjusted = Exists(Adjustment.objects.filter(attendee__night=OuterRef("pk")))
    held = Night.objects.filter(Q(began_at__isnull=False) | adjusted, series=series.code)
    return held.filter(cancelled=False).order_by("starts_at", "pk")


def _attendances(series: Series) -> QuerySet[Attendee]:
    """Someone erased or deactivated leaves the league, as they leave the leaderboards."""
    return Attendee.objects.filter(
        night__series=series.code, night__cancelled=False, user__is_active=True
    )


def _names(series: Series) -> dict[int, str]:
    people = User.objects.filter(pk__in=_attendances(series).values("user_id")).order_by("pk")
    names = {}
    # By look, so that a name is held against its namesakes only and not against everyone.
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for user_id, wanted in lanes.paced(people.values_list("pk", "display_name")):
        looks = letters.looks(wanted)
        names[user_id] = distinct_name(wanted, beside=[n for look in looks for n in alike[look]])
        for look in looks | letters.looks(names[user_id]):
            alike[look].append(names[user_id])
    return names


def _read(night: Night) -> list[tuple[int, scoring.Result]]:
    """Of those who finished a match, or whose points a host adjusted."""
    evening = nights.evening(night)
    users = {attendee.pk: attendee.user_id for attendee in evening.attendees}
    results = []
    for tally in evening.standings:
        if tally.played or tally.points:
            won = bool(night.ended_at) and tally.rank == 1 and tally.points > 0
            result = scoring.Result(night.code, tally.points, tally.rank, tally.wins, won)
            results.append((users[tally.player], result))
    return results


@functools.lru_cache(maxsize=REMEMBERED_NIGHTS)
def _remembered(code: str, revision: int) -> list[tuple[int, scoring.Result]]:
    """Every change to a night that has ended gives it a new revision."""
    return _read(Night.objects.get(code=code))
