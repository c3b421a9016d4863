"""What a notification says, and whether that is still so. It is asked anew before each attempt.

The words stand on a locked screen, so they hold no code, no other person and nothing of the play.
"""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from games.nights import selectors as nights
from games.nights.models import Night
from games.notices.models import TEST, Kind
from games.store.selectors import current_store
from games.tables import selectors as tables
from games.tables.decide.state import TableState
from games.tables.live import presence

AT_TABLES = (Kind.TURN, Kind.START)
# Someone who reloads the page is gone for a moment, and after a restart everyone is.
RELOADING = timedelta(seconds=2)
RECONNECTING = timedelta(seconds=10)


@dataclass(frozen=True, slots=True)
class News:
    title: str
    body: str
    url: str
    # When it stops being true, if that is known.
    until: datetime | None = None


def person_to_act(table: TableState) -> int | None:
    seat = table.to_act
    return None if seat is None or table.seats[seat].played_by_bot else table.seats[seat].holder_id


def is_looking(kind: str, code: str, user_id: int, noted_at: datetime, now: datetime) -> bool:
    if kind not in AT_TABLES:
        return False
    if noted_at < presence.counted_from() > now - RECONNECTING:
        return True
    since = presence.away_since(code, user_id, now)
    return since is None or now < since + RELOADING


def about(kind: str, code: str, user_id: int, chosen: Collection[str]) -> News | None:
    """In the active language and time zone. None if it is not wanted, or no longer true."""
    if kind == TEST:
        return News(
            current_store().name, _("Notifications work on this device."), reverse("account")
        )
    if kind not in chosen:
        return None
    if kind in AT_TABLES:
        table = tables.get_table(code)
        return _of_table(kind, table, user_id, chosen) if table else None
    night = nights.get_night(code)
    return _of_night(kind, night, user_id) if night else None


def _of_table(kind: str, table: TableState, user_id: int, chosen: Collection[str]) -> News | None:
    seats, their_turn = table.held_by(user_id), person_to_act(table) == user_id
    game, url = {"game": _(table.game.name)}, reverse("table", args=[table.code])
    if kind == Kind.TURN:
        body = _("Your table is waiting for your move in %(game)s.") % game
        return News(_("It's your turn"), body, url, table.deadline) if their_turn else None
    has_moved = any(table.seat_parts[seat].own_moves for seat in seats)
    # Whoever goes first hears of their turn instead.
    if table.status != "playing" or not seats or has_moved or (their_turn and Kind.TURN in chosen):
        return None
    return News(_("Your table has started"), _("Come and play %(game)s!") % game, url)


def _of_night(kind: str, night: Night, user_id: int) -> News | None:
    start = timezone.localtime(night.starts_at)
    facts = {
        "night": night.name,
        "day": formats.date_format(start, "MONTH_DAY_FORMAT"),
        "time": formats.time_format(start),
    }
    url = night.get_absolute_url()
    if kind == Kind.CANCELLED:
        body = _("%(night)s on %(day)s will not take place.") % facts
        return News(_("Game night is cancelled"), body, url) if night.cancelled else None
    sign_up = nights.sign_up_of(night, user_id)
    if night.ended_at or not (sign_up and sign_up.has_place):
        return None
    if kind == Kind.PLACE:
        body = _("You now have a place at %(night)s on %(day)s.") % facts
        return News(_("A place has come free"), body, url)
    body = _("%(night)s starts at %(time)s") % facts
    return None if night.began_at else News(_("Game night starts soon"), body, url, start)
