"""What the table's and the lobby's sockets send and take."""

from datetime import datetime
from typing import Annotated, Any

import msgspec

from games.realtime.messages import AuthRequest, ErrorMessage, HeartbeatMessage, Message
from games.tables.decide.claims import Claim
from games.tables.wire.snapshots import AnyEvent, Snapshot, TableSummary
from games.web import limits
from games.web.schema import reference


class SnapshotMessage(Message, tag="snapshot"):
    table: Snapshot


class UpdateMessage(Message, tag="update"):
    table: Snapshot
    events: list[AnyEvent]


class Away(msgspec.Struct):
    seat: int
    since: datetime


class PresenceMessage(Message, tag="presence"):
    seats: list[int]
    spectators: int
    away: list[Away] = []
    claim: Claim | None = None
    now: datetime | None = None


class ReactionMessage(Message, tag="reaction"):
    """`seat` is null for a spectator, and `name` for one who is not signed in."""

    reaction: str
    emoji: str
    text: str
    name: str | None
    seat: int | None


class ChatMessage(Message, tag="chat"):
    text: str
    name: str
    seat: int | None


class LobbyMessage(Message, tag="lobby"):
    tables: list[TableSummary]


class MoveRequest(Message, tag="move"):
    version: Annotated[int, msgspec.Meta(ge=0, le=limits.LARGEST_INTEGER)]
    move: Annotated[dict[str, Any], msgspec.Meta(extra_json_schema=reference("Move"))]
    key: Annotated[str, msgspec.Meta(max_length=limits.KEY_LENGTH)] | None = None


class ReactRequest(Message, tag="react"):
    reaction: str


class SayRequest(Message, tag="chat"):
    text: str


ServerMessage = (
    SnapshotMessage
    | UpdateMessage
    | HeartbeatMessage
    | PresenceMessage
    | ReactionMessage
    | ChatMessage
    | LobbyMessage
    | ErrorMessage
)
ClientMessage = AuthRequest | MoveRequest | ReactRequest | SayRequest


def snapshot_text(snapshot: bytes) -> str:
    return (b'{"type":"snapshot","table":%s}' % snapshot).decode()


def update_text(snapshot: bytes, events: bytes) -> str:
    return (b'{"type":"update","table":%s,"events":%s}' % (snapshot, events)).decode()
