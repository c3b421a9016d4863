"""Matches and replays as the API shows them."""

from datetime import datetime
from typing import Annotated, Any, Literal, cast
from uuid import UUID

import msgspec

from games.engine import registry
from games.history import selectors
from games.history.models import Match
from games.history.verification import MatchAction, action_of
from games.tables.commit.records import Record
from games.tables.wire.snapshots import AnyEvent, AnyOptions, AnyView, Kind, Result, SeatSummary

MatchStatus = Literal["playing", "finished", "abandoned"]


class MatchSeat(SeatSummary):
    level: str | None
    team: int | None
    left: bool


class MatchInfo(msgspec.Struct):
    """`seed` is null until the match is over. `demo` marks bots' matches made by that command."""

    id: UUID
    game: str
    options: AnyOptions
    status: MatchStatus
    seats: list[MatchSeat]
    result: Result | None
    your_seat: int | None
    table: str
    started_at: datetime
    ended_at: datetime | None
    rated: bool
    voided: bool
    demo: bool
    commitment: str
    seed: str | None


class Frame(msgspec.Struct):
    """One version of the table, with secrets. Without a `view`, the last one still holds."""

    version: int
    events: list[AnyEvent]
    action: MatchAction | msgspec.UnsetType = msgspec.UNSET
    view: AnyView | msgspec.UnsetType = msgspec.UNSET
    hidden: (
        Annotated[dict[str, Any], msgspec.Meta(description="What the view hid, such as hands.")]
        | msgspec.UnsetType
    ) = msgspec.UNSET


def match_info(match: Match, user: Any) -> MatchInfo:
    own, ranks = selectors.seat_of(match, user), match.ranks
    return MatchInfo(
        id=match.uuid,
        game=match.game,
        options=registry.complete_options(match.game, match.options),
        status=cast(MatchStatus, match.status),
        seats=[
            MatchSeat(p.seat, p.name, cast(Kind, p.kind), p.level or None, p.team, p.left)
            for p in match.participants.all()
        ],
        result=Result(ranks) if ranks else None,
        your_seat=own.seat if own else None,
        table=match.table_id,
        started_at=match.started_at,
        ended_at=match.ended_at,
        rated=match.rated,
        voided=match.voided,
        demo=match.demo,
        commitment=match.commitment,
        seed=match.revealed_seed,
    )


def frame(record: Record) -> Frame:
    return Frame(
        record.version,
        record.all_events,
        action_of(record.action) if record.action else msgspec.UNSET,
        msgspec.UNSET if record.view is None else record.view,
        msgspec.UNSET if record.hidden is None else record.hidden,
    )
