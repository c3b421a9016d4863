"""A table as one reader may see it. A game's state gets out through here and nowhere else."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec

from games.accounts.models import AVATARS
from games.engine import commitment
from games.tables.decide import seating
from games.tables.decide.claims import Claim
from games.tables.decide.outcomes import Finish, Outcome, Part
from games.tables.decide.state import (
    NoticeKind,
    Seat,
    StandInReason,
    Status,
    TableState,
    Visibility,
)
from games.web.schema import reference

# Their components depend on the games that are installed; see `schema`.
AnyOptions = Annotated[Any, msgspec.Meta(extra_json_schema=reference("ChosenOptions"))]
AnyView = Annotated[Any, msgspec.Meta(extra_json_schema=reference("View"))]
AnyMove = Annotated[Any, msgspec.Meta(extra_json_schema=reference("Move"))]
AnyEvent = Annotated[Any, msgspec.Meta(extra_json_schema=reference("Event"))]

Kind = Literal["human", "bot"]


class You(msgspec.Struct):
    """What only the caller may know. A game adds fields of its own, such as `hand`."""

    seat: int
    seats: list[int]
    is_host: bool
    legal_moves: list[AnyMove]
    # Their secret move, while other seats have still to choose.
    choice: AnyMove | msgspec.UnsetType = msgspec.UNSET


class SeatSummary(msgspec.Struct):
    seat: int
    name: str
    kind: Kind


class ListedSeat(SeatSummary):
    avatar: int | None = None
    staff: bool = False


class SeatView(SeatSummary):
    level: str | None
    present: bool
    left: bool
    stand_in: bool
    shared: bool
    team: int | None = None
    beaten: bool = False
    outcome: Outcome | None = None
    place: int | None = None
    played_for: bool = False
    avatar: int | None = None
    staff: bool = False
    away_since: datetime | None = None
    stand_in_reason: StandInReason | None = None
    player_id: int | None = None


class Notice(msgspec.Struct):
    """What was done to the caller's seat without them. `moves` were made for them since."""

    kind: NoticeKind
    version: int
    moves: int


class BlockedPerson(msgspec.Struct):
    """`id` is the block's."""

    id: int
    name: str
    created_at: datetime


class Invitation(msgspec.Struct, rename={"sender": "from"}):
    """`table` is its code, and `from` the name of who invites."""

    table: str
    game: str
    sender: str
    from_player_id: int
    turn_seconds: int | None
    expires_at: datetime


class Result(msgspec.Struct):
    ranks: tuple[int, ...]


class Snapshot(msgspec.Struct):
    code: str
    game: str
    options: AnyOptions
    status: Status
    version: int
    match_id: str | None
    match_version: int | None
    host: int | None
    seats: list[SeatView]
    min_players: int
    max_players: int
    visibility: Visibility
    turn_seconds: int | None
    practice: bool
    night: str | None
    join_url: str
    commitment: str
    to_act: int | None
    paused: bool
    deadline: datetime | None
    now: datetime
    view: AnyView
    result: Result | None
    start_when_full: bool = False
    quick: bool = False
    starts_at: datetime | None = None
    start_problem: str | None = None
    claim: Claim | None = None
    acting: tuple[int, ...] = ()
    decision: int = 0
    # Free seats that only the people who were invited can take.
    kept_seats: int = 0
    voided: bool = False
    # Why the current match is not rated, as far as the table knows. `matches/` has the last word.
    unrated_reason: str | None = None
    # Last, so that `TableRendering` can encode all the rest once for every reader.
    notice: Notice | None = None
    you: You | None = None


class TableSummary(msgspec.Struct):
    code: str
    game: str
    options: AnyOptions
    status: Status
    version: int
    host: int | None
    seats: list[ListedSeat]
    max_players: int
    turn_seconds: int | None
    night: str | None
    kept_seats: int = 0


class MyTable(TableSummary, kw_only=True):
    your_seats: list[int]
    to_act: int | None
    your_turn: bool
    deadline: datetime | None
    beaten: bool = False


@dataclass(slots=True)
class Surroundings:
    """What a snapshot shows that is not in the table's state."""

    now: datetime
    site_url: str
    # By seat. None for those who are present.
    away_since: list[datetime | None]
    claim: Claim | None


_encode = msgspec.json.Encoder().encode


class TableRendering:
    """One version's snapshot as JSON, for any number of readers."""

    def __init__(self, table: TableState, around: Surroundings, *, view: Any = None) -> None:
        self.table, self.game, self.acting = table, table.game, table.acting
        # The seats that each person's device plays, found once for all readers.
        self.held: dict[int | None, list[int]] = {}
        for number, seat in enumerate(table.seats):
            if seat.holder_id:
                self.held.setdefault(seat.holder_id, []).append(number)
        self.head = _encode(self._public(around, view)).removesuffix(b'null,"you":null}')

    def for_reader(self, user_id: int | None) -> bytes:
        notice = _encode(self._notice(user_id)) if self.table.notices else b"null"
        return b'%s%s,"you":%s}' % (self.head, notice, _encode(self._you(user_id)))

    def _notice(self, user_id: int | None) -> Notice | None:
        for notice in self.table.notices:
            if notice.user_id == user_id:
                moves = self.table.moves_made_for(notice.user_id) - notice.other_moves
                return Notice(notice.kind, notice.version, max(moves, 0))
        return None

    def _you(self, user_id: int | None) -> dict[str, Any] | None:
        table = self.table
        if not (held := self.held.get(user_id)):
            return None
        seat = held[0] if len(held) == 1 else min(set(held).intersection(self.acting) or held)
        acting = seat in self.acting
        you = {
            "seat": seat,
            "seats": held,
            "is_host": table.host_id == user_id,
            "legal_moves": self.game.legal_moves_for(table.play, seat) if acting else (),
        }
        for choice in table.choices:
            if choice.seat == seat:
                you["choice"] = choice.move
        if table.play is not None:
            you.update(msgspec.structs.asdict(self.game.private(table.play, seat)))
        return you

    def _public(self, around: Surroundings, view: Any) -> Snapshot:
        table, game = self.table, self.game
        if table.play is None:
            view = {}
        elif view is None:
            view = game.view(table.play)
        return Snapshot(
            code=table.code,
            game=table.slug,
            options=table.options,
            status=table.status,
            version=table.version,
            match_id=table.match_id,
            match_version=table.match_version,
            host=table.host_seat,
            seats=_seats(table, around.away_since),
            min_players=game.min_players,
            max_players=table.max_players,
            visibility=table.visibility,
            turn_seconds=table.turn_seconds,
            practice=table.practice,
            night=table.night,
            join_url=f"{around.site_url}/t/{table.code}/",
            commitment=commitment(table.seed),
            to_act=next(iter(self.acting), None),
            paused=table.paused,
            deadline=table.deadline,
            now=around.now,
            view=view,
            result=None if table.ranks is None else Result(table.ranks),
            start_when_full=table.start_when_full,
            quick=table.quick,
            starts_at=table.starts_at,
            start_problem=seating.start_problem(table) if table.status == "waiting" else None,
            claim=around.claim,
            acting=self.acting,
            decision=table.decision,
            kept_seats=len(table.invited_ids),
            voided=table.voided,
            unrated_reason=table.unrated_reason if table.match_id else None,
        )


def _seats(table: TableState, away: Sequence[datetime | None]) -> Any:
    """A list of `SeatView`, as JSON."""
    ends = tuple(zip(table.finishes, table.seat_parts, strict=True)) if table.ranks else ()
    teams, beaten = tuple(table.teams or ()), frozenset(table.beaten)
    return _encoded_seats(table.seats, tuple(away), teams, beaten, ends)


@lru_cache(maxsize=1_000)  # Every move asks, and few change any of this.
def _encoded_seats(
    seats: tuple[Seat, ...],
    away: tuple[datetime | None, ...],
    teams: tuple[int, ...],
    beaten: frozenset[int],
    ends: tuple[tuple[Finish, Part], ...],
) -> msgspec.Raw:
    avatars = distinct_avatars(seat.avatar for seat in seats)
    ends = ends or ((Finish(), Part()),) * len(seats)
    views = [
        SeatView(
            seat=number,
            name=seat.name,
            kind="bot" if seat.bot_level else "human",
            level=seat.bot_level,
            present=seat.bot_level is not None or not (seat.left or away[number]),
            left=seat.left,
            stand_in=seat.stand_in,
            shared=seat.holder_id is not None and seat.holder_id != seat.user_id,
            team=teams[number] if teams else None,
            beaten=number in beaten,
            outcome=finish.outcome,
            place=finish.place,
            played_for=part.played_for,
            avatar=avatars[number],
            staff=seat.staff,
            away_since=away[number],
            stand_in_reason=seat.stand_in_reason,
            player_id=seat.user_id,
        )
        for number, (seat, (finish, part)) in enumerate(zip(seats, ends, strict=True))
    ]
    return msgspec.Raw(_encode(views))


def distinct_avatars(chosen: Iterable[int | None]) -> list[int | None]:
    """By seat, no two alike while any are spare. A seat with none is drawn with its number's."""
    shown = list(chosen)
    wanted = [number % AVATARS if own is None else own for number, own in enumerate(shown)]
    spare, taken = [avatar for avatar in range(AVATARS) if avatar not in wanted], set()
    # Those who chose theirs come first.
    for number in sorted(range(len(shown)), key=lambda number: shown[number] is None):
        if wanted[number] in taken and spare:
            shown[number] = spare.pop()
        taken.add(wanted[number])
    return shown


def invitation(table: TableState) -> Invitation:
    assert table.invited_by is not None
    assert table.invited_until is not None
    sender = next(seat.name for seat in table.seats if seat.user_id == table.invited_by)
    return Invitation(
        table.code, table.slug, sender, table.invited_by, table.turn_seconds, table.invited_until
    )


def summary(table: TableState) -> TableSummary:
    avatars = distinct_avatars(seat.avatar for seat in table.seats)
    return TableSummary(
        code=table.code,
        game=table.slug,
        options=table.options,
        status=table.status,
        version=table.version,
        host=table.host_seat,
        seats=[
            ListedSeat(number, seat.name, "bot" if seat.bot_level else "human", avatar, seat.staff)
            for number, (seat, avatar) in enumerate(zip(table.seats, avatars, strict=True))
        ],
        max_players=table.max_players,
        turn_seconds=table.turn_seconds,
        night=table.night,
        kept_seats=len(table.invited_ids),
    )


def my_table(table: TableState, user_id: int) -> MyTable:
    held = table.held_by(user_id)
    return MyTable(
        **msgspec.structs.asdict(summary(table)),
        your_seats=held,
        to_act=table.to_act,
        your_turn=table.is_turn_of(user_id),
        deadline=table.deadline,
        beaten=bool(held) and table.beaten.issuperset(held),
    )
