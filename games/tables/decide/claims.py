"""Whom a table waits for, and how the others go on without them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.utils.translation import gettext as _

from games.engine import Value
from games.tables.decide import events, seating, turns
from games.tables.decide.draft import Draft
from games.tables.decide.state import TableState
from games.web.problems import Problem

How = Literal["bot", "forfeit"]

# Someone who is present may keep the table waiting this many times as long as someone absent.
PATIENCE = 5


class Claim(Value, frozen=True):
    """The table waits for this seat. Unless its player shows up, `claim/` works from `at` on."""

    seat: int
    what: Literal["turn", "host"]
    at: datetime
    # None while they are present.
    forfeit_at: datetime | None


@dataclass(frozen=True, slots=True)
class Sightings:
    """What is known of the people at one table."""

    # For a user's id: when they were last here, or None if they are now.
    away_since: Callable[[int], datetime | None]
    # Nobody's time runs from before the server was awake.
    awake_since: datetime


def absent_time() -> timedelta:
    return timedelta(seconds=settings.ABSENT_SECONDS)


def absent_at(table: TableState, seat: int, sightings: Sightings) -> datetime | None:
    """When the seat's player is absent if they stay away. None if they are here, or are no one."""
    holder_id, held_since = table.seats[seat].holder_id, table.seats[seat].held_since
    if holder_id is None or (since := sightings.away_since(holder_id)) is None:
        return None
    return max(since, held_since or since, sightings.awake_since) + absent_time()


def claim_on(table: TableState, sightings: Sightings) -> Claim | None:
    """None where nobody is waited for, or where a clock or the staff will move things on."""
    what: Literal["turn", "host"]
    if table.status == "playing":
        if table.turn_seconds is not None or table.paused:
            return None
        seat, what, since = table.to_act, "turn", table.waiting_since or table.changed_at
    elif table.status == "closed":
        return None
    else:
        seat, what, since = table.host_seat, "host", table.changed_at
    if seat is None or (what == "turn" and table.seats[seat].played_by_bot):
        return None
    slow_at = max(since, sightings.awake_since) + PATIENCE * absent_time()
    forfeit_at = absent_at(table, seat, sightings)
    return Claim(seat, what, min(slow_at, forfeit_at or slow_at), forfeit_at)


def claim(draft: Draft, *, user_id: int, how: How, sightings: Sightings) -> None:
    table = draft.table
    held = turns.held_seats(table, user_id)
    found = claim_on(table, sightings)
    if found is None or found.seat in held:
        if table.status == "playing" and table.turn_seconds is not None:
            raise Problem("still_here", _("This match has a clock, and the clock decides."))
        raise Problem("still_here", _("The table is not waiting for anyone else."))
    due = found.forfeit_at if how == "forfeit" else found.at
    if due is None or due > draft.now:
        detail = _("%(name)s is still here, or has only just gone. Give them a moment.")
        raise Problem("still_here", detail % {"name": table.seats[found.seat].name})
    if found.what == "host":
        draft.notify(table.host_id, "host_passed")
        draft.set(host_id=user_id)
        own = table.seat_of(user_id)
        draft.emit(events.HostChanged(held[0] if own is None else own))
    elif how == "forfeit":
        draft.notify(table.seats[found.seat].holder_id, "forfeited")
        seating.vacate(draft, seat=found.seat, reason="absent")
    else:
        stand_in(draft, sightings=sightings)


def stand_in(draft: Draft, *, sightings: Sightings) -> None:
    """Hands the seat to act to a bot if it can be claimed now, and otherwise does nothing."""
    found = claim_on(draft.table, sightings)
    if found and found.what == "turn" and found.at <= draft.now:
        absent = found.forfeit_at is not None and found.forfeit_at <= draft.now
        turns.hand_to_bot(draft, found.seat, reason="absent" if absent else "slow")
