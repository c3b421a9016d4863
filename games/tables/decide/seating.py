"""Decisions about who sits where, and when a match starts. Each works on a draft."""

import secrets

from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.engine import new_seed, registry
from games.engine.game import AnyGame
from games.tables.decide import events, outcomes, turns
from games.tables.decide.draft import Draft
from games.tables.decide.state import Action, Seat, TableState
from games.web import limits, problems
from games.web.problems import Problem


def require_host(table: TableState, user_id: int) -> None:
    if table.host_id != user_id:
        raise Problem("not_host", _("Only the table's host can do that."), status=403)


def require_seat(table: TableState, seat: int, *, field: str = "seat") -> Seat:
    if not 0 <= seat < len(table.seats):
        raise problems.invalid(field, _("Nobody sits in seat %(seat)d.") % {"seat": seat})
    return table.seats[seat]


def join(draft: Draft, *, user_id: int, name: str) -> None:
    table = draft.table
    if table.seat_of(user_id) is not None:
        return
    if user_id in table.kicked_ids:
        raise Problem("kicked", _("The host has removed you from this table."), status=403)
    _require_free_seat(table)
    draft.add_seat(Seat(name, user_id=user_id, holder_id=user_id))


def add_companion(draft: Draft, *, user_id: int, name: str) -> None:
    turns.held_seats(draft.table, user_id)
    _require_shareable(draft.table.game)
    _require_free_seat(draft.table)
    draft.add_seat(Seat(name, holder_id=user_id))


def bot_seat(game: AnyGame, level: str | None, *, beside: tuple[Seat, ...]) -> Seat:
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


def vacate(draft: Draft, *, seat: int, kicked: bool = False) -> None:
    """Empties one seat. During a match it keeps its number, and the game rules on the leaver."""
    table = draft.table
    if table.status == "closed" or require_seat(table, seat).left:
        return
    leaver = table.seats[seat]
    draft.emit(events.Kicked(seat) if kicked else events.Left(seat))
    if kicked and leaver.user_id:
        draft.set(kicked_ids=(*table.kicked_ids, leaver.user_id)[-limits.KICKS_REMEMBERED :])
    if table.status == "waiting":
        draft.set(seats=table.seats[:seat] + table.seats[seat + 1 :])
    else:
        draft.set_seat(seat, left=True, holder_id=None, stand_in=False, missed_clocks=0)
    if table.status == "playing":
        if not table.is_beaten(seat):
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
    fewest = min(p.turns for n, p in enumerate(parts) if not (p.forfeited or table.is_beaten(n)))
    # A host must not be able to kick their way to a rating.
    rated = draft.table.rated and not kicked and fewest >= outcomes.TURNS_TO_BE_RATED
    draft.set_part(seat, replace(parts[seat], left_after=fewest), rated=rated)


def _is_deserted(table: TableState) -> bool:
    """Bots play a match out for someone who was beaten and went, so that the loss stands."""
    if table.status == "finished" or any(seat.holder_id for seat in table.seats):
        return False
    return not any(table.is_beaten(n) for n, seat in enumerate(table.seats) if not seat.bot_level)


def leave_one_seat(draft: Draft, *, user_id: int, kicked: bool = False) -> None:
    """One seat to a version. In a match their own goes first, so that leaving never wins it."""
    table = draft.table
    own = table.seat_of(user_id)
    companions = [seat for seat in table.held_by(user_id) if table.seats[seat].user_id is None]
    if companions and (own is None or table.status != "playing"):
        return vacate(draft, seat=companions[0], kicked=kicked)
    leave_own_seat(draft, user_id=user_id, kicked=kicked)


def leave_own_seat(draft: Draft, *, user_id: int, kicked: bool = False) -> None:
    """Their companions stay, on the same phone."""
    table = draft.table
    own = table.seat_of(user_id)
    for seat in table.held_by(user_id):
        if seat != own and table.seats[seat].user_id is not None:
            # Someone with a result of their own was using this phone; they are not leaving.
            give_seat(draft, seat=seat, holder_id=table.seats[seat].user_id)
            turns.hand_to_bot(draft, seat)
    if own is not None:
        vacate(draft, seat=own, kicked=kicked)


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
    draft.set_seat(seat, holder_id=holder_id, missed_clocks=0)
    draft.emit(events.SeatMoved(seat))
    turns.take_back(draft, seat)
    draft.restart_clock |= table.to_act == seat


def _note_hand_seen(draft: Draft, *, seat: int, holder_id: int | None) -> None:
    """A match in which one person has seen two hands is not rated."""
    table = draft.table
    pairs = [*table.hands_seen, (table.seats[seat].holder_id, seat), (holder_id, seat)]
    seen = sorted({(person, number) for person, number in pairs if person is not None})
    own = [(other.user_id, number) for number, other in enumerate(table.seats)]
    two_hands = any(person == holder_id and number != seat for person, number in [*seen, *own])
    draft.set(hands_seen=tuple(seen), rated=table.rated and not two_hands)


def rename(draft: Draft, *, seat: int, name: str) -> None:
    name = draft.distinct_name(name, for_seat=seat)
    if require_seat(draft.table, seat).name != name:
        draft.set_seat(seat, name=name)
        draft.emit(events.Renamed(seat))


def start(draft: Draft, *, first_seat: int | None) -> None:
    table = draft.table
    _require_waiting(table)
    game, players = table.game, len(table.seats)
    if players < game.min_players:
        detail = _("This game needs at least %(count)d players. Add a bot, or wait for a friend.")
        raise Problem("not_enough_players", detail % {"count": game.min_players})
    if problem := game.seating_problem(table.options, players):
        raise Problem("not_enough_players", _(problem))
    if first_seat is None:
        first_seat = secrets.randbelow(players)
    require_seat(table, first_seat, field="first_seat")
    draft.start_match(first_seat=first_seat, equipment=registry.equipment(table.slug))


def reopen(draft: Draft) -> None:
    _clear_for_next_match(draft)
    draft.emit(events.Reopened())


def rematch(draft: Draft) -> None:
    """The next player who is still here begins."""
    table = draft.table
    stayers_so_far = sum(not seat.left for seat in table.seats[: table.first_seat + 1])
    _clear_for_next_match(draft)
    start(draft, first_seat=stayers_so_far % len(draft.table.seats))


def _clear_for_next_match(draft: Draft) -> None:
    table = draft.table
    _require_open(table)
    if table.status == "playing":
        raise Problem("already_started", _("The match is still being played."))
    if table.status == "waiting":
        raise Problem("not_finished", _("No match has been played here yet. Start one instead."))
    stayers = [replace(s, missed_clocks=0, stand_in=False) for s in table.seats if not s.left]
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
    )


def _pass_on_host(draft: Draft) -> None:
    for number, seat in enumerate(draft.table.seats):
        if seat.user_id is not None and not seat.left:
            draft.set(host_id=seat.user_id)
            return draft.emit(events.HostChanged(number))
    if not draft.table.held_by(draft.table.host_id):
        draft.set(host_id=None)


def _require_open(table: TableState) -> None:
    if table.status == "closed":
        raise Problem("already_started", _("This table has closed."))


def _require_waiting(table: TableState) -> None:
    _require_open(table)
    if table.status != "waiting":
        raise Problem("already_started", _("The match has already started. You can watch it."))


def _require_free_seat(table: TableState) -> None:
    _require_waiting(table)
    if table.night:
        raise Problem("table_full", _("The staff seat this table. Check in to get a seat."))
    if len(table.seats) >= table.max_players:
        raise Problem("table_full", _("This table is full. You can watch it."))


def _require_shareable(game: AnyGame) -> None:
    if game.has_secrets:
        raise Problem("not_shareable", _("This game has secrets, so each player needs a phone."))
