"""Reads of nights."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cached_property
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Value
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.history.models import Match, Participant
from games.nights.models import (
    Adjustment,
    Attendee,
    Night,
    Placement,
    PlaceRequest,
    Reseating,
    Round,
    RoundTable,
    SignUp,
)
from games.nights.planning import scoring, sharing
from games.tables.models import Table
from games.web import codes, problems
from games.web.address import Caller

# The lobby shows a night from this long before its start until this long after it.
DOORS_OPEN, FORGOTTEN = timedelta(hours=2), timedelta(hours=12)
PLACE_REQUEST_LIFETIME = timedelta(minutes=15)
# Whole accounts would be half the cost of reading a large night.
_OF_AN_ATTENDEE = [
    *(field.name for field in Attendee._meta.concrete_fields),
    "user__avatar",
    "user__is_staff",
]


class Placed(NamedTuple):
    player: int
    place: int | None
    points: int | None


@dataclass
class Evening:
    """All that has happened on a night, read in six queries whatever its size."""

    night: Night
    attendees: list[Attendee]
    rounds: dict[int, Round]
    tables: list[RoundTable]
    placed: dict[int, list[Placed]]
    voided: set[UUID]
    adjustments: list[Adjustment] = field(default_factory=list)
    # The rounds, by id, some of whose tables the night's chores have yet to start.
    starting: set[int] = field(default_factory=set)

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
        adjusted: Counter[int] = Counter()
        for adjustment in self.adjustments:
            adjusted[adjustment.attendee_id] += adjustment.points
        return scoring.standings(
            [attendee.pk for attendee in self.attendees if attendee.status != "removed"],
            [self._scores(table) for table in counted],
            scoring.podium(self._scores(table) for table in counted if table.is_final),
            adjusted,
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
    placed = _by_table(Placement.objects.filter(attendee__night=night))
    rounds = {round.pk: round for round in night.rounds.all()}
    voided = Match.objects.filter(night=night.code, voided=True).values_list("uuid", flat=True)
    return Evening(
        night=night,
        attendees=list(night.attendees.select_related("user").only(*_OF_AN_ATTENDEE)),
        rounds=rounds,
        tables=[table for table in tables if table.round_id in rounds and table.code],
        placed=placed,
        voided=set(voided),
        adjustments=list(Adjustment.objects.filter(attendee__night=night)),
        starting={table.round_id for table in tables if night.chores and table.status == "waiting"},
    )


def catch_up(evening: Evening, ended: list[RoundTable]) -> None:
    """Takes in the results of matches that have ended since the evening was read."""
    if not ended:
        return
    rows = RoundTable.objects.filter(pk__in=[table.pk for table in ended])
    statuses = dict(rows.values_list("pk", "status"))
    for table in ended:
        table.status = statuses.get(table.pk, table.status)
    evening.placed |= _by_table(Placement.objects.filter(table__in=ended))


def _by_table(placements: QuerySet[Placement]) -> dict[int, list[Placed]]:
    placed = defaultdict(list)
    for row in placements.values_list("table_id", "attendee_id", "place", "points"):
        placed[row[0]].append(Placed(*row[1:]))
    return placed


def revision(night: Night) -> int:
    """What clients are told. Read it before whatever it is to stand for."""
    return night.revision + Reseating.objects.filter(night=night.code).count()


def revisions(night_codes: list[str]) -> dict[str, int]:
    found = dict(Night.objects.filter(code__in=night_codes).values_list("code", "revision"))
    counted = Reseating.objects.filter(night__in=found).values_list("night").annotate(Count("pk"))
    for code, count in counted:
        found[code] += count
    return found


def stored(table_codes: Collection[str]) -> dict[str, str]:
    """These tables' states, by code and still encoded."""
    return dict(Table.objects.filter(code__in=table_codes).values_list("code", "state"))


def host(user_id: int | None) -> User | None:
    """None for the autopilot."""
    return User.objects.filter(pk=user_id).first() if user_id else None


def luck(evening: Evening) -> sharing.Luck:
    """What the seats have given and cost so far."""
    player = {attendee.user_id: attendee.pk for attendee in evening.attendees}
    seats: defaultdict[UUID | None, list[Any]] = defaultdict(list)
    rows = Participant.objects.filter(match__night=evening.night.code)
    for match, *seat in rows.values_list("match__uuid", "user_id", "team", "match__first_seat"):
        seats[match].append(seat)
    found = sharing.Luck()
    played = [t for t in evening.tables if evening.stands(t) and t.match_id in seats]
    for _round, tables in groupby(played, key=lambda table: table.round_id):
        columns = [zip(*seats[table.match_id], strict=True) for table in tables]
        found.add_round(
            [
                sharing.Sitting([player.get(user) for user in users], first[0], teams)
                for users, teams, first in columns
            ]
        )
    return found


def sign_ups(night: Night) -> list[SignUp]:
    shown = ("night", "has_place", "moved_up_at", "missed", "user__display_name")
    return list(night.sign_ups.select_related("user").only(*shown))


def sign_up_of(night: Night, user_id: int | None) -> SignUp | None:
    return night.sign_ups.filter(user_id=user_id or 0, missed=False).first()


def nights_of(user_id: int) -> QuerySet[Night]:
    """Where this person has signed up or checked in."""
    signed_up = SignUp.objects.filter(user_id=user_id, missed=False).values("night")
    came = Attendee.objects.filter(user_id=user_id).values("night")
    return Night.objects.filter(pk__in=signed_up.order_by().union(came.order_by()))


def codes_known_to(user_id: int) -> list[str]:
    """Of every night that has a row about this person, in the order in which to lock them."""
    return sorted(
        {
            code
            for model in (Attendee, SignUp)
            for code in model.objects.filter(user_id=user_id).values_list("night__code", flat=True)
        }
    )


def place_requests(night: Night) -> QuerySet[PlaceRequest]:
    recent = night.place_requests.filter(at__gt=timezone.now() - PLACE_REQUEST_LIFETIME)
    return recent.select_related("user").order_by("pk")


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
    nights = Night.objects.filter(ended_at=None, starts_at__gt=now - FORGOTTEN)
    due = Q(starts_at__lt=now + DOORS_OPEN) | Q(doors_open_at__lte=now)
    if user_id is None:
        shown = nights.annotate(attending=Value(False)).filter(due, listed=True)
    else:
        mine = {"night": OuterRef("pk"), "user_id": user_id}
        attending = Exists(Attendee.objects.filter(**mine, status__in=Attendee.STAYING))
        signed_up = Exists(SignUp.objects.filter(**mine))
        shown = nights.annotate(attending=attending).filter(
            Q(attending=True) | due & (Q(listed=True) | signed_up)
        )
    return list(shown.order_by("starts_at")[:3])
