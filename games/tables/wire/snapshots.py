"""A table as one reader may see it. A game's state gets out through here and nowhere else."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from django.utils import timezone

from games.engine import commitment
from games.tables.decide import seating
from games.tables.decide.claims import Claim
from games.tables.decide.outcomes import Finish, Outcome
from games.tables.decide.state import NoticeKind, StandInReason, Status, TableState, Visibility
from games.tables.players import absence
from games.web import address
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


class MyTable(TableSummary):
    your_seats: list[int]
    to_act: int | None
    your_turn: bool
    deadline: datetime | None
    beaten: bool = False


_encode = msgspec.json.Encoder().encode
_NO_FINISH = Finish()


class TableRendering:
    """One version's snapshot as JSON, for any number of readers."""

    def __init__(self, table: TableState, *, view: Any = None) -> None:
        self.table, self.game = table, table.game
        self.to_act = table.to_act
        self.head = _encode(self._public(view)).removesuffix(b'null,"you":null}')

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
        if not (held := table.held_by(user_id)):
            return None
        acting = self.to_act is not None and self.to_act in held
        seat = self.to_act if acting and self.to_act is not None else held[0]
        you = {
            "seat": seat,
            "seats": held,
            "is_host": table.host_id == user_id,
            "legal_moves": self.game.legal_moves(table.play) if acting else (),
        }
        if table.play is not None:
            you.update(msgspec.structs.asdict(self.game.private(table.play, seat)))
        return you

    def _public(self, view: Any) -> Snapshot:
        table, game = self.table, self.game
        if table.play is None:
            view = {}
        elif view is None:
            view = game.view(table.play)
        now = timezone.now()
        return Snapshot(
            code=table.code,
            game=table.slug,
            options=table.options,
            status=table.status,
            version=table.version,
            match_id=table.match_id,
            match_version=table.match_version,
            host=table.host_seat,
            seats=_seats(table, now),
            min_players=game.min_players,
            max_players=table.max_players,
            visibility=table.visibility,
            turn_seconds=table.turn_seconds,
            practice=table.practice,
            night=table.night,
            join_url=f"{address.public_url()}/t/{table.code}/",
            commitment=commitment(table.seed),
            to_act=self.to_act,
            paused=table.paused,
            deadline=table.deadline,
            now=now,
            view=view,
            result=None if table.ranks is None else Result(table.ranks),
            start_when_full=table.start_when_full,
            quick=table.quick,
            starts_at=table.starts_at,
            start_problem=seating.start_problem(table) if table.status == "waiting" else None,
            claim=absence.claim_on(table, now),
        )


def _seats(table: TableState, now: datetime) -> list[SeatView]:
    teams, parts = table.teams, table.seat_parts
    finishes = table.finishes if table.ranks else [_NO_FINISH] * len(parts)
    away = absence.away_since(table, now)
    return [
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
            beaten=table.is_beaten(number),
            outcome=finishes[number].outcome,
            place=finishes[number].place,
            played_for=table.ranks is not None and parts[number].played_for,
            avatar=seat.avatar,
            staff=seat.staff,
            away_since=away[number],
            stand_in_reason=seat.stand_in_reason,
        )
        for number, seat in enumerate(table.seats)
    ]


def snapshot(table: TableState, user_id: int | None) -> dict[str, Any]:
    return msgspec.json.decode(TableRendering(table).for_reader(user_id))


def summary(table: TableState) -> TableSummary:
    return TableSummary(
        code=table.code,
        game=table.slug,
        options=table.options,
        status=table.status,
        version=table.version,
        host=table.host_seat,
        seats=[
            ListedSeat(
                number, seat.name, "bot" if seat.bot_level else "human", seat.avatar, seat.staff
            )
            for number, seat in enumerate(table.seats)
        ],
        max_players=table.max_players,
        turn_seconds=table.turn_seconds,
        night=table.night,
    )


def my_table(table: TableState, user_id: int) -> MyTable:
    held = table.held_by(user_id)
    return MyTable(
        **msgspec.structs.asdict(summary(table)),
        your_seats=held,
        to_act=table.to_act,
        your_turn=table.to_act in held,
        deadline=table.deadline,
        beaten=bool(held) and all(table.is_beaten(seat) for seat in held),
    )
