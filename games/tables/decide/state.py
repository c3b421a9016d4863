"""A table as one immutable value, and a change to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Literal

import msgspec
from django.conf import settings

from games.engine import Event, Value, codec, registry
from games.engine.game import AnyGame
from games.tables.decide import outcomes
from games.tables.decide.outcomes import Finish, Part, Result, SeatResult, UnratedReason

Status = Literal["waiting", "playing", "finished", "closed"]
Mover = Literal["player", "bot", "clock"]
Visibility = Literal["public", "private"]
StandInReason = Literal["absent", "slow", "clock", "staff"]
NoticeKind = Literal["stood_in", "forfeited", "host_passed", "kicked"]

# With a longer clock than this, players are not expected to stay at the table.
LONGEST_LIVE_CLOCK = 600
# Someone who has just sat down counts as present, though no process may have seen them there yet.
JUST_SAT_DOWN = timedelta(seconds=5)


class Seat(Value, frozen=True, omit_defaults=True):
    name: str
    # Whose result it is. Bots have no user, nor do companions on another's phone.
    user_id: int | None = None
    # Whose device plays it and sees its secrets. Bots and leavers have none.
    holder_id: int | None = None
    bot_level: str | None = None
    left: bool = False
    missed_clocks: int = 0
    stand_in: bool = False
    stand_in_reason: StandInReason | None = None
    # When its holder took it. They cannot have been away from it for longer.
    held_since: datetime | None = None
    avatar: int | None = None
    staff: bool = False
    # For a companion: who seated them. Erasing that person erases this name too.
    added_by: int | None = None

    @property
    def person_id(self) -> int | None:
        """Who answers for the seat: its own person, or the one who brought a companion."""
        return self.user_id or self.holder_id or self.added_by

    @property
    def played_by_bot(self) -> bool:
        return self.bot_level is not None or self.stand_in


class Choice(Value, frozen=True):
    """One seat's answer to a decision."""

    seat: int
    move: Any
    by: Mover


class SeatNotice(Value, frozen=True):
    """The last thing that was done to a person's seat without them."""

    user_id: int
    kind: NoticeKind
    version: int
    # How many moves had been made for them by then.
    other_moves: int


class TableState(Value, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    """Stored as JSON on every move. A new field needs a default, which must then never change."""

    code: str
    slug: str
    options: Any
    visibility: Visibility
    max_players: int
    turn_seconds: int | None
    practice: bool = False
    night: str | None = None
    start_when_full: bool = False
    # It gathers those who ask for a quick match, or plays the match that they asked for.
    quick: bool = False

    version: int
    changed_at: datetime
    status: Status = "waiting"
    seats: tuple[Seat, ...] = ()
    host_id: int | None = None
    kicked_ids: tuple[int, ...] = ()
    # While it waits: the people for whom a seat is kept, by whom, and until when.
    invited_ids: tuple[int, ...] = ()
    invited_by: int | None = None
    invited_until: datetime | None = None
    notices: tuple[SeatNotice, ...] = ()

    # Secret: the seed of the current match, or of the coming one while the table waits.
    seed: str
    match_id: str | None = None
    match_version: int | None = None
    first_seat: int = 0
    # Secret: the game's own state, and how many steps of chance led to it.
    play: Any = None
    steps: int = 0
    # The version at which seats were last asked something new, or the match ended.
    decision: int = 0
    # Secret: the answers to it so far, where it asks several seats.
    choices: tuple[Choice, ...] = ()
    # How many of the latest versions only added such answers. They are sent as no snapshot.
    quiet: int = 0
    ranks: tuple[int, ...] | None = None
    ended_at: datetime | None = None
    rated: bool = False
    # The first reason that arose. None in an unrated match that began before reasons were kept.
    unrated_reason: UnratedReason | None = None
    # By seat, for the current match. They are not in `seats`, which then change only rarely.
    parts: tuple[Part, ...] = ()
    last_mover: int | None = None
    # Each (person, seat) whose secrets were shown to them in the current match.
    hands_seen: tuple[tuple[int, int], ...] = ()

    # Staff closed it in order to void its match.
    voided: bool = False
    paused: bool = False
    deadline: datetime | None = None
    bot_due: datetime | None = None
    starts_at: datetime | None = None
    # Since when the match has waited for the seats that are acting.
    waiting_since: datetime | None = None

    @property
    def game(self) -> AnyGame:
        return registry.get(self.slug)

    @property
    def to_act(self) -> int | None:
        return next(iter(self.acting), None)

    @property
    def acting(self) -> tuple[int, ...]:
        """The seats that may move now: those that are asked, and have not yet chosen."""
        asked = self.asked
        if not self.choices:
            return asked
        chosen = {choice.seat for choice in self.choices}
        return tuple(seat for seat in asked if seat not in chosen)

    @cached_property
    def asked(self) -> tuple[int, ...]:
        return tuple(self.game.seats_asked(self.play)) if self.status == "playing" else ()

    @property
    def shown_version(self) -> int:
        """The latest version that was sent to every reader as a snapshot."""
        return self.version - self.quiet

    def is_current(self, version: int) -> bool:
        """Whether nothing has happened since that version, except other seats' secret choices."""
        return self.shown_version <= version <= self.version

    @property
    def free_seats(self) -> int:
        """Those that are neither taken nor kept for someone."""
        return self.max_players - len(self.seats) - len(self.invited_ids)

    @property
    def holder_ids(self) -> set[int]:
        """The people whose devices play here."""
        return {seat.holder_id for seat in self.seats if seat.holder_id}

    @property
    def host_seat(self) -> int | None:
        if self.host_id is None:
            return None
        own = self.seat_of(self.host_id)
        return next(iter(self.held_by(self.host_id)), None) if own is None else own

    @property
    def teams(self) -> Sequence[int] | None:
        """By seat. None without teams, and while too few have come to form them."""
        game, players = self.game, len(self.seats)
        if players < game.min_players or game.seating_problem(self.options, players):
            return None
        return game.teams(self.options, players)

    @property
    def seat_parts(self) -> tuple[Part, ...]:
        """`parts`, with one for each seat also before a match."""
        return self.parts or (Part(),) * len(self.seats)

    @property
    def finishes(self) -> list[Finish]:
        """Each seat's outcome and place."""
        return outcomes.decide(self.ranks, self.seat_parts, self.teams if self.ranks else None)

    @property
    def result(self) -> Result | None:
        """None until a match has finished, and for one that was abandoned."""
        if self.ranks is None:
            return None
        seats = zip(self.seats, self.seat_parts, self.finishes, strict=True)
        return Result(tuple(_seat_result(*each) for each in seats))

    @property
    def beaten(self) -> set[int]:
        """The seats that have lost without forfeiting, while the match goes on."""
        if self.status != "playing":
            return set()
        is_beaten, play, parts = self.game.is_beaten, self.play, enumerate(self.seat_parts)
        return {seat for seat, part in parts if not part.forfeited and is_beaten(play, seat)}

    @property
    def due_at(self) -> datetime | None:
        """When the scheduler must next look at this table."""
        if self.status == "closed":
            return None
        if self.bot_due and self.deadline:
            return min(self.bot_due, self.deadline)
        # To the minute, or else PostgreSQL would add the row to every index again at each move.
        nearly_idle = (self.changed_at + self.patience).replace(second=0, microsecond=0)
        return self.bot_due or self.deadline or self.starts_at or self.invited_until or nearly_idle

    @property
    def is_slow(self) -> bool:
        """It is played over hours or days."""
        return (self.turn_seconds or 0) > LONGEST_LIVE_CLOCK

    @property
    def patience(self) -> timedelta:
        """How long it stays open with no change and no player."""
        if self.turn_seconds and self.is_slow:
            return max(idle_time(), timedelta(seconds=self.turn_seconds))
        return idle_time()

    def is_turn_of(self, user_id: int) -> bool:
        return any(self.seats[seat].holder_id == user_id for seat in self.acting)

    def moves_made_for(self, user_id: int) -> int:
        """By a bot or the clock, on the seats that this person's device plays."""
        return sum(self.seat_parts[seat].other_moves for seat in self.held_by(user_id))

    def seat_of(self, user_id: int) -> int | None:
        """The seat whose result is this person's, unless they have left it."""
        for number, seat in enumerate(self.seats):
            if seat.user_id == user_id and not seat.left:
                return number
        return None

    def held_by(self, user_id: int | None) -> list[int]:
        """The seats that this person's device plays: several on a shared phone."""
        if user_id is None:
            return []
        return [number for number, seat in enumerate(self.seats) if seat.holder_id == user_id]


def _seat_result(seat: Seat, part: Part, finish: Finish) -> SeatResult:
    assert finish.place is not None
    # A stand-in that never had to move was still there in place of the person.
    never_came = seat.stand_in and not (part.own_moves or part.other_moves)
    return SeatResult(
        seat.user_id,
        finish.place,
        moved=part.own_moves > 0 and seat.bot_level is None,
        forfeited=part.forfeited or part.played_for or never_came,
        finished_by_bot=part.last_by_bot,
    )


class Action(Value, frozen=True, omit_defaults=True):
    """What moved a match on. With its set-up and seed, a match's actions repeat it."""

    type: Literal["setup", "move", "leave", "call_time"]
    seat: int | None = None
    move: Any = None
    by: Mover | None = None
    # For a decision of several seats, in place of the three above.
    together: tuple[Choice, ...] = ()

    @property
    def choices(self) -> tuple[Choice, ...]:
        """Every move of this step, whether one seat was asked or several."""
        if self.seat is None or self.by is None:
            return self.together
        return (Choice(self.seat, self.move, self.by),)


@dataclass(slots=True)
class Change:
    """One version of a table, on its way to the database."""

    before: TableState
    table: TableState
    events: Sequence[Event]
    action: Action | None = None
    # The game's state after the action, which `table` no longer has if it closed.
    play: Any = None
    equipment: dict[str, int] = field(default_factory=dict)


class Sightings(Value, frozen=True):
    """What is known of the people at one table."""

    # For a user's id: when they were last here, or None if they are now.
    away_since: Callable[[int], datetime | None]
    # Nobody's time away runs from before the server was awake.
    awake_since: Callable[[], datetime]

    def present(self, table: TableState, now: datetime) -> set[int]:
        return {
            seat.holder_id
            for seat in table.seats
            if seat.holder_id
            and (
                self.away_since(seat.holder_id) is None
                or (seat.held_since and now - seat.held_since < JUST_SAT_DOWN)
            )
        }


def idle_time() -> timedelta:
    return timedelta(seconds=settings.IDLE_SECONDS)


# Without the game: `options` and `play` stay plain JSON.
decode_shell = msgspec.json.Decoder(TableState).decode


def decode_table(stored: str) -> TableState:
    table = decode_shell(stored)
    game = table.game
    play = (
        None if table.play is None else msgspec.convert(table.play, game.state_type, str_keys=True)
    )
    options = msgspec.convert(table.options, game.options_type)
    choices = tuple(Choice(c.seat, codec.parse_move(game, c.move), c.by) for c in table.choices)
    return msgspec.structs.replace(table, options=options, play=play, choices=choices)
