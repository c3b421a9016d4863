"""What is kept of each version. It reads without the game's rules, which may change later."""

from typing import Any

import msgspec

from games.engine import Event
from games.tables.decide.events import TableEvent
from games.tables.decide.state import Action, Change

Events = list[dict[str, Any]]


class Record(msgspec.Struct, omit_defaults=True):
    version: int
    # As a spectator saw them.
    events: Events
    action: Action | None = None
    # After an action: the game's view, and what it hid.
    view: Any = None
    hidden: Any = None
    # Only where something was secret: the events in full, as seats that saw more saw them,
    # and who held each seat then.
    secret_events: Events | None = None
    seat_events: dict[int, Events] = {}
    holder_ids: list[int | None] = []

    @property
    def all_events(self) -> Events:
        """With secrets: only for a match that is over."""
        return self.secret_events or self.events

    def events_for_seat(self, seat: int) -> Events:
        return self.seat_events.get(seat, self.events)

    def events_for(self, user_id: int | None) -> Events:
        if user_id is not None and user_id in self.holder_ids:
            return self.events_for_seat(self.holder_ids.index(user_id))
        return self.events


decode_record = msgspec.json.Decoder(Record).decode


def record_of(change: Change) -> Record:
    table, game = change.table, change.table.game

    def plain(events: list[Event]) -> Events:
        return [{"version": table.version, **event} for event in msgspec.to_builtins(events)]

    def shown_to(seat: int | None) -> list[Event]:
        return [e if isinstance(e, TableEvent) else game.show_event(e, seat) for e in whole]

    whole = list(change.events)
    public = shown_to(None)
    record = Record(table.version, plain(public), change.action)
    if change.action is not None:
        record.view, record.hidden = game.view(change.play), game.reveal(change.play)
    if public != whole:
        record.secret_events = plain(whole)
        record.holder_ids = [seat.holder_id for seat in table.seats]
        record.seat_events = {
            seat: plain(seen)
            for seat in range(len(table.seats))
            if (seen := shown_to(seat)) != public
        }
    return record
