"""Decisions about who sits where, and when a match starts. Each works on a draft."""

import secrets
from collections.abc import Collection, Sequence
from datetime import timedelta
from typing import Any

from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.engine import new_seed, registry
from games.engine.game import AnyGame
from games.tables.decide import events, outcomes, turns
from games.tables.decide.draft import Draft
from games.tables.decide.state import Action, Seat, TableState
from games.web import limits, problems
from games.web.problems import Problem

QUICK_COUNTDOWN = timedelta(seconds=20)
# Within this time, the same companion's name from one phone is one person.
DOUBLE_TAP = timedelta(seconds=10)

_NO_STAND_IN: dict[str, Any] = {"stand_in": False, "stand_in_reason": None, "missed_clocks": 0}


def require_host(table: TableState, user_id: int) -> None:
    if table.host_id != user_id:
        raise Problem("not_host", _("Only the table's host can do that."), status=403)


def require_seat(table: TableState, seat: int, *, field: str = "seat") -> Seat:
    if not 0 <= seat < len(table.seats):
        raise problems.invalid(field, _("Nobody sits in seat %(seat)d.") % {"seat": seat})
    return table.seats[seat]


def join(
    draft: Draft, *, seat: Seat, companions: Sequence[Seat] = (), blocker_ids: Collection[int] = ()
) -> None:
    """Joining again changes nothing."""
    table, user_id = draft.table, seat.user_id
    assert user_id is not None
    if table.seat_of(user_id) is not None:
        return
    if user_id in table.kicked_ids:
        raise Problem("kicked", _("The host has removed you from this table."), status=403)
    if table.host_id in blocker_ids:
        raise Problem("kicked", _("You cannot join this host's table."), status=403)
    uninvite(draft, user_ids=[user_id])
    draft.forget_notice(user_id)
    for each in (seat, *companions):
        _require_free_seat(draft.table)
        draft.add_seat(each)
    start_if_ready(draft)


def uninvite(draft: Draft, *, user_ids: Collection[int]) -> None:
    """Frees the seats that are kept for these people."""
    kept = tuple(person for person in draft.table.invited_ids if person not in user_ids)
    if kept != draft.table.invited_ids:
        draft.set(invited_ids=kept)
        draft.changed = True


def expire_invitations(draft: Draft) -> None:
    if (until := draft.table.invited_until) and until <= draft.now:
        uninvite(draft, user_ids=draft.table.invited_ids)


def add_companion(draft: Draft, *, user_id: int, name: str) -> None:
    held = turns.held_seats(draft.table, user_id)
    _require_shareable(draft.table.game)
    if any(_was_just_added(draft, seat, name) for seat in held):
        return
    _require_free_seat(draft.table)
    draft.add_seat(Seat(name, holder_id=user_id, added_by=user_id))
    start_if_ready(draft)


def _was_just_added(draft: Draft, number: int, name: str) -> bool:
    seat = draft.table.seats[number]
    recent = seat.held_since is not None and draft.now - seat.held_since < DOUBLE_TAP
    same_name = seat.name == draft.distinct_name(name, for_seat=number)
    return seat.user_id is None and recent and same_name


def bot_seat(game: AnyGame, level: str | None, *, beside: Sequence[Seat]) -> Seat:
    try:
        bot = game.bot((level or game.default_bot).strip().lower())
    except KeyError:
        levels = ", ".join(bot.level for bot in game.bots)
        raise problems.invalid(
            "level", _("Choose from: %(levels)s.") % {"levels": levels}
        ) from None
    taken = {seat.name for seat in beside}
    name = next((name for name in bot.names if name not in taken), bot.names[0])
    return Seat(name, bot_level=bot.level)


def add_bot(draft: Draft, *, level: str | None) -> None:
    seat = bot_seat(draft.table.game, level, beside=draft.table.seats)
    _require_free_seat(draft.table)
    draft.add_seat(seat)
    start_if_ready(draft)


def vacate(
    draft: Draft, *, seat: int, kicked: bool = False, reason: events.WhyGone | None = None
) -> None:
    """Empties one seat. During a match it keeps its number, and the game rules on the leaver."""
    table = draft.table
    if table.status == "closed" or require_seat(table, seat).left:
        return
    leaver = table.seats[seat]
    draft.emit(events.Kicked(seat) if kicked else events.Left(seat, reason))
    if kicked and leaver.user_id:
        draft.notify(leaver.user_id, "kicked")
        draft.set(kicked_ids=(*table.kicked_ids, leaver.user_id)[-limits.KICKS_REMEMBERED :])
    if table.status == "waiting":
        draft.set(seats=table.seats[:seat] + table.seats[seat + 1 :])
        if leaver.user_id == table.invited_by:
            uninvite(draft, user_ids=table.invited_ids)
        _count_down(draft)
    else:
        draft.set_seat(seat, left=True, holder_id=None, held_since=None, **_NO_STAND_IN)
    if table.status == "playing":
        if seat not in table.beaten:
            _forfeit(draft, seat, kicked=kicked)
        draft.advance(table.game.leave(table.play, seat, draft.chance()), Action("leave", seat))
    host = table.host_id
    if host is not None and draft.table.seat_of(host) is None:
        _pass_on_host(draft)
    if _is_deserted(draft.table):
        draft.close("empty")


def _forfeit(draft: Draft, seat: int, *, kicked: bool) -> None:
    table = draft.before
    parts = table.seat_parts
    beaten = table.beaten
    fewest = min(p.turns for n, p in enumerate(parts) if not (p.forfeited or n in beaten))
    draft.set(parts=(*parts[:seat], replace(parts[seat], left_after=fewest), *parts[seat + 1 :]))
    if kicked:  # A host must not be able to kick their way to a rating.
        draft.unrate("kicked")
    elif fewest < outcomes.TURNS_TO_BE_RATED:
        draft.unrate("early_leave")


def _is_deserted(table: TableState) -> bool:
    """Bots play a match out for someone who was beaten and went, so that the loss stands."""
    if table.status == "finished" or any(seat.holder_id for seat in table.seats):
        return False
    return all(table.seats[number].bot_level for number in table.beaten)


def leave_one_seat(
    draft: Draft, *, user_id: int, kicked: bool = False, reason: events.WhyGone | None = None
) -> None:
    """Gives up one of the person's seats, since a version holds only one step of a game.

    In a match their own goes first, so that their companions' leaving cannot win it for them.
    """
    table = draft.table
    own = table.seat_of(user_id)
    companions = [seat for seat in table.held_by(user_id) if table.seats[seat].user_id is None]
    if companions and (own is None or table.status != "playing"):
        return vacate(draft, seat=companions[0], kicked=kicked, reason=reason)
    leave_own_seat(draft, user_id=user_id, kicked=kicked, reason=reason)


def leave_own_seat(
    draft: Draft, *, user_id: int, kicked: bool = False, reason: events.WhyGone | None = None
) -> None:
    """Their companions stay, on the same phone."""
    table = draft.table
    own = table.seat_of(user_id)
    for seat in table.held_by(user_id):
        if seat != own and table.seats[seat].user_id is not None:
            # Someone with a result of their own was using this phone; they are not leaving.
            give_seat(draft, seat=seat, holder_id=table.seats[seat].user_id)
            turns.hand_to_bot(draft, seat)
    if own is not None:
        vacate(draft, seat=own, kicked=kicked, reason=reason)


def leave_out(draft: Draft, *, user_ids: Collection[int]) -> None:
    """Between matches: takes these people's seats, and their companions', and tells them."""
    for user_id in user_ids:
        draft.notify(user_id, "forfeited")
        for seat in reversed(draft.table.held_by(user_id)):
            vacate(draft, seat=seat, reason="absent")


def _gone(draft: Draft) -> set[int]:
    return draft.table.holder_ids - draft.sightings.present(draft.table, draft.now)


def give_seat(draft: Draft, *, seat: int, holder_id: int | None) -> None:
    """Another person's device plays the seat; the result stays with the seat's own person."""
    table = draft.table
    current = require_seat(table, seat)
    if current.holder_id is None:
        raise problems.invalid("seat", _("No person is playing that seat."))
    if current.holder_id == holder_id:
        return
    if table.held_by(holder_id):
        _require_shareable(table.game)
    if table.game.has_secrets and table.status == "playing":
        _note_hand_seen(draft, seat=seat, holder_id=holder_id)
    draft.set_seat(seat, holder_id=holder_id, held_since=draft.now, missed_clocks=0)
    draft.emit(events.SeatMoved(seat))
    turns.take_back(draft, seat)
    draft.restart_clock |= seat in table.acting


def _note_hand_seen(draft: Draft, *, seat: int, holder_id: int | None) -> None:
    """A match in which one person has seen two hands is not rated."""
    table = draft.table
    pairs = [*table.hands_seen, (table.seats[seat].holder_id, seat), (holder_id, seat)]
    seen = sorted({(person, number) for person, number in pairs if person is not None})
    own = [(other.user_id, number) for number, other in enumerate(table.seats)]
    draft.set(hands_seen=tuple(seen))
    if any(person == holder_id and number != seat for person, number in [*seen, *own]):
        draft.unrate("two_hands")


def reseat(draft: Draft, *, seats: Sequence[Seat]) -> None:
    """Replaces a waiting table's seats, with events only from the first that differs."""
    old = draft.table.seats
    kept = 0
    while kept < min(len(old), len(seats)) and _is_same(old[kept], seats[kept]):
        kept += 1
    for number in reversed(range(kept, len(old))):
        draft.emit(events.Left(number))
    draft.set(seats=old[:kept])
    for seat in seats[kept:]:
        draft.add_seat(seat)


def _is_same(seated: Seat, wanted: Seat) -> bool:
    return replace(seated, held_since=None) == wanted


def rename(draft: Draft, *, seat: int, name: str) -> None:
    name = draft.distinct_name(name, for_seat=seat)
    if require_seat(draft.table, seat).name != name:
        draft.set_seat(seat, name=name)
        draft.emit(events.Renamed(seat))


def rename_player(draft: Draft, *, user_id: int, name: str) -> None:
    for number, seat in enumerate(draft.table.seats):
        if seat.user_id == user_id:
            rename(draft, seat=number, name=name)


def start_problem(table: TableState) -> str | None:
    """Why those who are seated now cannot play."""
    game, players = table.game, len(table.seats)
    if players < game.min_players:
        detail = _("This game needs at least %(count)d players. Add a bot, or wait for a friend.")
        return detail % {"count": game.min_players}
    problem = game.seating_problem(table.options, players)
    return problem and _(problem)


def start_if_ready(draft: Draft) -> None:
    """Starts a table that starts by itself, if it is full or its countdown has run out."""
    if _is_ready(draft) and draft.table.quick:
        leave_out(draft, user_ids=_gone(draft))
    if _is_ready(draft):
        start(draft, first_seat=None)


def _is_ready(draft: Draft) -> bool:
    _count_down(draft)
    table = draft.table
    full = table.start_when_full and len(table.seats) == table.max_players
    due = table.starts_at is not None and table.starts_at <= draft.now
    return table.status == "waiting" and (full or due) and not start_problem(table)


def _count_down(draft: Draft) -> None:
    table = draft.table
    people = sum(seat.user_id is not None for seat in table.seats)
    counts = table.quick and table.status == "waiting" and people > 1 and not start_problem(table)
    draft.set(starts_at=(table.starts_at or draft.now + QUICK_COUNTDOWN) if counts else None)
    draft.changed |= draft.table.starts_at != table.starts_at


def start(
    draft: Draft, *, first_seat: int | None, unrated_reason: outcomes.UnratedReason | None = None
) -> None:
    """A quick match starts without those who are no longer there."""
    require_waiting(draft.table)
    if draft.table.quick and (gone := _gone(draft)):
        leave_out(draft, user_ids=gone)
        first_seat = None  # The seats have new numbers.
    table = draft.table
    players = len(table.seats)
    if problem := start_problem(table):
        raise Problem("not_enough_players", problem)
    if first_seat is None:
        first_seat = secrets.randbelow(players)
    require_seat(table, first_seat, field="first_seat")
    draft.start_match(first_seat=first_seat, equipment=registry.equipment(table.slug))
    if unrated_reason:
        draft.unrate(unrated_reason)


def reopen(draft: Draft, *, elsewhere: Collection[int] = ()) -> None:
    _leave_out_the_gone(draft, elsewhere)
    _clear_for_next_match(draft)
    draft.emit(events.Reopened())


def rematch(draft: Draft, *, elsewhere: Collection[int] = ()) -> None:
    """The next player who is still here begins."""
    _leave_out_the_gone(draft, elsewhere)
    table = draft.table
    stayers_so_far = sum(not seat.left for seat in table.seats[: table.first_seat + 1])
    _clear_for_next_match(draft)
    if len(draft.table.seats) < table.game.min_players:
        detail = _("Too few are still here for a rematch. Let others join, or invite them back.")
        raise Problem("not_enough_players", detail)
    start(draft, first_seat=stayers_so_far % len(draft.table.seats))


def _leave_out_the_gone(draft: Draft, elsewhere: Collection[int]) -> None:
    """Only those who are still here are in the next match. `elsewhere` sit at another table."""
    table = draft.table
    _require_open(table)
    if table.status == "playing":
        raise Problem("already_started", _("The match is still being played."))
    if table.status == "waiting":
        raise Problem("not_finished", _("No match has been played here yet. Start one instead."))
    gone = {*_gone(draft), *elsewhere}
    leave_out(draft, user_ids=[person for person in gone if person != table.host_id])


def _clear_for_next_match(draft: Draft) -> None:
    table = draft.table
    stayers = [replace(s, **_NO_STAND_IN) for s in table.seats if not s.left]
    draft.set(
        status="waiting",
        seats=tuple(stayers),
        seed=new_seed(),
        match_id=None,
        match_version=None,
        play=None,
        ranks=None,
        parts=(),
        last_mover=None,
        hands_seen=(),
        quick=False,
        notices=tuple(notice for notice in table.notices if notice.kind != "stood_in"),
    )


def _pass_on_host(draft: Draft) -> None:
    """To someone with a seat of their own, or else to someone whose companion plays on."""
    seats = list(enumerate(draft.table.seats))
    heirs = [(n, seat.user_id) for n, seat in seats if seat.user_id and not seat.left]
    heirs += [(n, seat.holder_id) for n, seat in seats if seat.holder_id]
    if not heirs:
        draft.set(host_id=None)
    elif heirs[0][1] != draft.table.host_id:
        draft.set(host_id=heirs[0][1])
        draft.emit(events.HostChanged(heirs[0][0]))


def _require_open(table: TableState) -> None:
    if table.status == "closed":
        raise Problem("already_started", _("This table has closed."))


def require_waiting(table: TableState) -> None:
    _require_open(table)
    if table.status != "waiting":
        raise Problem("already_started", _("The match has already started. You can watch it."))


def _require_free_seat(table: TableState) -> None:
    require_waiting(table)
    if table.night:
        raise Problem("table_full", _("The staff seat this table. Check in to get a seat."))
    if table.free_seats <= 0 and table.invited_ids:
        raise Problem("table_full", _("The free seats are kept for people who were invited."))
    if table.free_seats <= 0:
        raise Problem("table_full", _("This table is full. You can watch it."))


def _require_shareable(game: AnyGame) -> None:
    if game.has_secrets:
        raise Problem("not_shareable", _("This game has secrets, so each player needs a phone."))
