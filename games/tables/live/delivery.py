"""Takes what happened at a table to its sockets, in this process and in the others."""

import msgspec

from games.realtime import bus, feeds, runtime
from games.realtime.messages import as_text
from games.tables.commit.sql import Commit
from games.tables.live import rooms

LOBBY = "lobby"


def listen() -> None:
    bus.on("version", rooms.hear_of)
    bus.on("presence", rooms.hear_presence)
    bus.on("talk", rooms.tell)


def deliver(commit: Commit) -> None:
    """On the event loop, once the change is durable."""
    before, table = commit.change.before, commit.change.table
    rooms.deliver(table, commit.record)
    bus.publish("version", table.code, table.version)
    listing_changed = table.status != before.status or table.seats is not before.seats
    if listing_changed and table.visibility == "public":
        runtime.everywhere("feed", feeds.refresh, LOBBY)


def tell(code: str, message: msgspec.Struct) -> None:
    """From any thread: sends a message to every socket at a table."""
    runtime.call_soon(runtime.everywhere, "talk", rooms.tell, code, as_text(message))
