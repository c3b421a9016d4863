"""A night's tables on screens: what its decisions do to them, and what it takes from them."""

from collections.abc import Iterable, Sequence
from uuid import UUID

from django.utils.translation import gettext_lazy

from games.accounts.models import User
from games.engine import registry
from games.history.models import Participant
from games.nights import models, storage
from games.nights.decide import effects, lineup, results
from games.nights.decide.state import Night, Table
from games.tables import public as tables
from games.work import tasks


def lock_tables(asked: Iterable[effects.Effect]) -> None:
    """All at once and in order, so that two acts on several tables cannot deadlock."""
    codes = []
    for effect in asked:
        if isinstance(effect, effects.SeatTables):
            codes += [seating.table.code for seating in effect.seatings]
        elif isinstance(effect, effects.Rename):
            codes += effect.codes
        elif not isinstance(effect, effects.VoidMatch | effects.RecordRealResult):
            codes.append(effect.code)
    if codes:
        tables.lock_tables(filter(None, codes))


def apply(night: Night, effect: effects.OnlineEffect) -> None:
    match effect:
        case effects.SeatTables(seatings):
            _seat(night, seatings)
        case effects.AtTable("call_time", code):
            tables.call_time(code=code)
        case effects.AtTable("set_clock", code):
            tables.set_paused(code=code, paused=night.paused)
        case effects.AtTable(act, code):
            tables.close(code=code, voided=act == "void")
        case effects.Unseat(code, user_id, kicked) if _seat_in_play(code, user_id) is not None:
            tables.remove_person(code=code, user_id=user_id, kicked=kicked)
        case effects.GiveSeat(code, user_id, holder_id):
            if (seat := _seat_in_play(code, user_id)) is None:
                if effect.refusal:
                    raise effect.refusal
            elif holder_id is None:
                tables.hand_to_bot(code=code, seat=seat)
            else:
                tables.give_seat(code=code, seat=seat, holder_id=holder_id)
        case effects.Rename(codes, attendee):
            for table in tables.get_tables(codes):
                if table.status != "closed":
                    tables.rename_player(
                        code=table.code, user_id=attendee.user_id, name=attendee.name
                    )
            if attendee.former_name:
                played = Participant.objects.filter(match__night=night.code)
                played.filter(user_id=attendee.user_id).update(name=attendee.name)


def settle(state: tables.TableState) -> None:
    """Scores a match in the transaction that ends it. A move never waits for the night's lock."""
    table = models.RoundTable.objects.filter(table_id=state.code, status="playing").first()
    if table is None:
        return
    table.status = "finished" if (result := state.result) else "abandoned"
    table.save(update_fields=["status"])
    if result is None:
        return
    scores = results.score(result, weight=table.weight)
    placements = list(table.placements.select_related("attendee"))
    for placement in placements:
        score = scores[placement.attendee.user_id]
        placement.place, placement.points = score.place, score.points
    models.Placement.objects.bulk_update(placements, ["place", "points"])
    # They are not seated again until they, or a host, say that they are back.
    seats = {seat.user_id: seat for seat in state.seats}
    attendees = [each.attendee for each in placements]
    gone = [each.pk for each in attendees if _has_gone(state, seats[each.user_id], each.has_phone)]
    models.Attendee.objects.filter(pk__in=gone, status="present").update(status="away")


def watch_lent_seats(state: tables.TableState) -> None:
    if _stranded_seats(state):
        tasks.enqueue(lend_again, {"table": state.code})


@tasks.register("nights.lend_again", gettext_lazy("Moving a seat to another phone"))
def lend_again(*, table: str) -> None:
    """Of the phones that it may go to: one that has moved if there is any, and the least busy."""
    state = tables.locked_table(table)
    night = storage.read(models.Night.objects.get(code=state.night))
    people = {each.user_id: each for each in night.attendees}
    for number in _stranded_seats(state):
        ranks = {
            people[seat.user_id]: (not part.own_moves, len(state.held_by(seat.user_id)))
            for seat, part in zip(state.seats, state.seat_parts, strict=True)
            if seat.user_id in people and seat.holder_id == seat.user_id and not seat.stand_in
        }
        guest = people.get(state.seats[number].user_id or 0)
        if guest and (near := lineup.phones_for(night, guest, list(ranks))):
            holder = min(near, key=ranks.__getitem__)
            state = tables.give_seat(code=table, seat=number, holder_id=holder.user_id)


def _seat(night: Night, seatings: Sequence[effects.Seating]) -> None:
    users = User.objects.in_bulk({each.user_id for s in seatings for each, _holder in s.people})
    to_open = {}
    for seating in seatings:
        table, opening = seating.table, _opening(night, seating, users)
        # A draft that was left for hours has closed as idle.
        if not (table.table_id and tables.reseat(code=table.table_id, seats=opening.seats)):
            to_open[table] = opening
        elif opening.first_seat is not None:
            started = tables.start(
                code=table.table_id,
                first_seat=opening.first_seat,
                paused=opening.paused,
                unrated_reason=opening.unrated_reason,
            )
            _link(table, started)
    states = tables.open_tables(list(to_open.values())) if to_open else []
    for table, opened in zip(to_open, states, strict=True):
        _link(table, opened)


def _opening(night: Night, seating: effects.Seating, users: dict[int, User]) -> tables.Opening:
    round = seating.round
    seats = [
        tables.assigned_seat(
            users[each.user_id], name=each.name, holder_id=phone.user_id if phone else None
        )
        for each, phone in seating.people
    ]
    return tables.Opening(
        game=round.game,
        options=round.options,
        seats=tables.with_bots(registry.get(round.game), seats, [None] * seating.bots),
        visibility="public" if night.listed else "private",
        turn_seconds=round.turn_seconds,
        night=night.code,
        first_seat=seating.first_seat,
        paused=night.paused,
        unrated_reason="unverified" if any(each.unverified for each, _ in seating.people) else None,
    )


def _link(table: Table, state: tables.TableState) -> None:
    table.table_id = state.code
    if state.match_id:
        table.status, table.match_id = "playing", UUID(state.match_id)


def _seat_in_play(code: str, user_id: int) -> int | None:
    table = tables.locked_table(code)
    return table.seat_of(user_id) if table.status == "playing" else None


def _has_gone(state: tables.TableState, seat: tables.Seat, has_phone: bool) -> bool:
    """A bot that played for someone only because they had no phone to play on proves nothing."""
    had_a_phone = has_phone or (seat.holder_id != seat.user_id and not _is_stranded(state, seat))
    return seat.stand_in and (had_a_phone or seat.stand_in_reason == "staff")


def _is_stranded(state: tables.TableState, seat: tables.Seat) -> bool:
    """Whether the seat is lent to the phone of someone who is not playing their own."""
    lent = seat.holder_id not in (None, seat.user_id)
    return lent and any(each.user_id == seat.holder_id and each.stand_in for each in state.seats)


def _stranded_seats(state: tables.TableState) -> list[int]:
    if state.status != "playing" or state.game.has_secrets:
        return []
    return [
        number
        for number, seat in enumerate(state.seats)
        if _is_stranded(state, seat) and seat.stand_in_reason != "staff"
    ]
