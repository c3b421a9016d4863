"""The messages and closing codes that all sockets have."""

from datetime import datetime

import msgspec

SIGNED_OUT, NOT_FOUND, OVER_LIMIT, UNAVAILABLE = 4401, 4404, 4429, 4503


class Message(msgspec.Struct, tag_field="type"):
    pass


class HeartbeatMessage(Message, tag="heartbeat"):
    """`version` is the table's; it is 0 on sockets that follow no table."""

    version: int
    now: datetime


class ErrorMessage(Message, tag="error"):
    code: str
    detail: str


class AuthRequest(Message, tag="auth"):
    token: str


def as_text(message: msgspec.Struct) -> str:
    return msgspec.json.encode(message).decode()
