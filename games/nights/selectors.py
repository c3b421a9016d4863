"""Reads of nights."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.history.models import Match
from games.nights.models import Attendee, Night, Placement, Round, RoundTable
from games.nights.planning import scoring
from games.web import codes, problems
from games.web.address import Caller

# The lobby shows a night from this long before its start until this long after it.
DOORS_OPEN, FORGOTTEN = timedelta(hours=2), timedelta(hours=12)


class Placed(NamedTuple):
    player: int
    place: int | None
    points: int | None


@dataclass
class Evening:
    """All that has happened on a night, read in five queries whatever its size."""

    night: Night
    attendees: list[Attendee]
    rounds: dict[int, Round]
    tables: list[RoundTable]
    placed: dict[int, list[Placed]]
    voided: set[UUID]

    def stands(self, table: RoundTable) -> bool:
        """Whether its match counts, or will."""
        return table.status in ("playing", "finished") and table.match_id not in self.voided

    @property
    def last_round(self) -> Round | None:
        return next(reversed(self.rounds.values()), None)

    @property
    def current_tables(self) -> list[RoundTable]:
        """Those of the last round, and any that an earlier one is still playing."""
        last = self.last_round
        return [t for t in self.tables if t.status == "playing" or (last and t.round_id == last.pk)]

    @cached_property
    def standings(self) -> list[scoring.Tally]:
        counted = [t for t in self.tables if t.status == "finished" and self.stands(t)]
        last_round = counted[-1].round_id if counted else None
        final = next((t for t in counted if t.is_final and t.round_id == last_round), None)
        return scoring.standings(
            [attendee.pk for attendee in self.attendees if attendee.status != "removed"],
            [self._scores(table) for table in counted],
            self._scores(final) if final else None,
        )

    def _scores(self, table: RoundTable) -> dict[int, scoring.Score]:
        return {
            player: scoring.Score(place, points)
            for player, place, points in self.placed[table.pk]
            if place is not None and points is not None
        }


def evening(night: Night) -> Evening:
    # No lock is held, so the order matters: a table that reads as finished has its scores.
    tables = list(RoundTable.objects.filter(round__night=night))
    placed = defaultdict(list)
    placements = Placement.objects.filter(attendee__night=night)
    for row in placements.values_list("table_id", "attendee_id", "place", "points"):
        placed[row[0]].append(Placed(*row[1:]))
    rounds = {round.pk: round for round in night.rounds.all()}
    voided = Match.objects.filter(night=night.code, voided=True).values_list("uuid", flat=True)
    return Evening(
        night=night,
        attendees=list(night.attendees.all()),
        rounds=rounds,
        tables=[table for table in tables if table.round_id in rounds],
        placed=placed,
        voided=set(voided),
    )


def get_night(code: str) -> Night | None:
    return Night.objects.filter(code=code).first()


def path_for_code(code: str) -> str | None:
    night = get_night(code)
    return night.get_absolute_url() if night else None


def find_night(typed_code: str, *, caller: Caller) -> Night:
    """The night for a code as someone typed it; raises `not_found`, or `throttled` for guessing."""
    return codes.look_up(typed_code, get_night, caller=caller)


def find_attendee(night: Night, player: int) -> Attendee:
    if found := night.attendees.select_related("user").filter(pk=player).first():
        return found
    raise problems.not_found(_("Nobody with that number has checked in."))


def find_round(night: Night, number: int) -> Round:
    if found := night.rounds.filter(number=number).first():
        return found
    raise problems.not_found(_("There is no round %(number)d.") % {"number": number})


def draft_of(night: Night) -> Round | None:
    return night.rounds.filter(started_at=None).first()


def playing_tables(night: Night) -> QuerySet[RoundTable]:
    """In the order in which to lock them."""
    playing = RoundTable.objects.filter(round__night=night, status="playing")
    return playing.select_related("round").order_by("table_id")


def tonight(user_id: int | None) -> list[Night]:
    """What the lobby shows this person. Each has `attending`."""
    now = timezone.now()
    mine = Attendee.objects.filter(night=OuterRef("pk"), user_id=user_id or 0)
    nights = Night.objects.annotate(attending=Exists(mine.filter(status__in=["present", "away"])))
    return list(
        nights.filter(ended_at=None, starts_at__gt=now - FORGOTTEN)
        .filter(Q(attending=True) | Q(listed=True, starts_at__lt=now + DOORS_OPEN))
        .order_by("starts_at")[:3]
    )
