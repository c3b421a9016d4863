"""A table as one reader may see it. A game's state gets out through here and nowhere else."""

from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec
from django.utils import timezone

from games.engine import commitment
from games.tables.decide.outcomes import Outcome
from games.tables.decide.state import Status, TableState, Visibility
from games.tables.live import presence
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
    # Last, so that `TableRendering` can encode all the rest once for every reader.
    you: You | None = None


class TableSummary(msgspec.Struct):
    code: str
    game: str
    options: AnyOptions
    status: Status
    version: int
    host: int | None
    seats: list[SeatSummary]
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


class TableRendering:
    """One version's snapshot as JSON, for any number of readers."""

    def __init__(self, table: TableState, *, view: Any = None) -> None:
        self.table = table
        self.to_act = table.to_act
        self.head = _encode(self._public(view)).removesuffix(b"null}")

    def for_reader(self, user_id: int | None) -> bytes:
        return b"%s%s}" % (self.head, _encode(self._you(user_id)))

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
            "legal_moves": table.game.legal_moves(table.play) if acting else (),
        }
        if table.play is not None:
            you.update(msgspec.structs.asdict(table.game.private(table.play, seat)))
        return you

    def _public(self, view: Any) -> Snapshot:
        table, game = self.table, self.table.game
        if table.play is None:
            view = {}
        elif view is None:
            view = game.view(table.play)
        teams, finishes, parts = table.teams, table.finishes, table.seat_parts
        return Snapshot(
            code=table.code,
            game=table.slug,
            options=table.options,
            status=table.status,
            version=table.version,
            match_id=table.match_id,
            match_version=table.match_version,
            host=table.host_seat,
            seats=[
                SeatView(
                    number,
                    seat.name,
                    "bot" if seat.bot_level else "human",
                    seat.bot_level,
                    seat.bot_level is not None or presence.is_present(table.code, seat.holder_id),
                    seat.left,
                    seat.stand_in,
                    seat.holder_id is not None and seat.holder_id != seat.user_id,
                    teams[number] if teams else None,
                    table.is_beaten(number),
                    finishes[number].outcome,
                    finishes[number].place,
                    table.ranks is not None and parts[number].played_for,
                )
                for number, seat in enumerate(table.seats)
            ],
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
            now=timezone.now(),
            view=view,
            result=None if table.ranks is None else Result(table.ranks),
        )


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
            SeatSummary(number, seat.name, "bot" if seat.bot_level else "human")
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
