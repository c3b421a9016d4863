"""A match: whose turn it is, the scores, the last round, tiebreaks and leavers."""

from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from games.engine import MOVE_LIMIT, Chance, Event, Move, Setup, Transition, rank
from zombie_dice.dice import RolledDie
from zombie_dice.events import (
    Banked,
    Busted,
    Forfeited,
    LastRoundBegan,
    LastRoundCalledOff,
    MoveLimitReached,
    Rolled,
    TiebreakBegan,
)
from zombie_dice.moves import BUS, ROLL, STOP
from zombie_dice.options import DiceOptions
from zombie_dice.state import DiceState, LastRoll, Phase
from zombie_dice.turn import Turn, new_turn, prepare, resolve, throw


def setup(setup: Setup[DiceOptions]) -> DiceState:
    sides = setup.players // 2 if setup.options.teams else setup.players
    first_round = [(setup.first_seat + place) % setup.players for place in range(sides)]
    return DiceState(
        options=setup.options,
        players=setup.players,
        first_seat=setup.first_seat,
        scores=(0,) * sides,
        up=tuple(sorted(first_round, key=lambda seat: seat % sides)),
        queue=tuple(seat % sides for seat in first_round),
        turn=_fresh_turn(setup.options, "race"),
    )


def legal_moves(state: DiceState) -> Sequence[Move]:
    if not state.queue:
        return ()
    if not state.turn.rolled:
        return (ROLL,)
    return (ROLL, STOP, BUS) if state.turn.can_take_bus else (ROLL, STOP)


def apply(state: DiceState, move: Move, chance: Chance) -> Transition[DiceState]:
    events: list[Event] = []
    state = replace(state, moves=state.moves + 1)
    state = _bank(state, events) if move == STOP else _roll(state, move == BUS, chance, events)
    if state.queue and state.moves >= MOVE_LIMIT:
        events.append(MoveLimitReached())
        state = _finish(state)
    return Transition(state, events)


def leave(state: DiceState, seat: int) -> Transition[DiceState]:
    if seat in state.left or not state.queue:
        return Transition(state)
    events: list[Event] = []
    side, on_turn = state.side_of(seat), seat == state.to_act
    if on_turn:
        events.append(Forfeited(seat, state.turn.brains))
        state = _mark_last_roll(state, "forfeited")
    state = replace(
        state, left=(*state.left, seat), up=_with(state.up, side, state.partner_of(seat))
    )

    in_play = state.sides_in_play()
    tied = tuple(other for other in state.tied if other in in_play)
    if len(in_play) == 1 or len(tied) == 1:
        return Transition(_finish(state), events)

    current, *waiting = state.queue
    if state.phase == "last_round" and _best(state, in_play) < state.options.goal:
        events.append(LastRoundCalledOff())
        state = replace(state, phase="race")
        waiting = [other for other in in_play if _place(state, other) > _place(state, current)]
    queue = (current, *(other for other in waiting if other in in_play))
    state = replace(state, queue=queue, tied=tied)
    return Transition(_next_turn(state, events) if on_turn else state, events)


def ranks(state: DiceState) -> tuple[int, ...]:
    return rank(
        [
            (False, state.left.index(seat))
            if seat in state.left
            else (True, state.scores[state.side_of(seat)])
            for seat in range(state.players)
        ],
        teams=[state.side_of(seat) for seat in range(state.players)],
    )


def _roll(state: DiceState, bus: bool, chance: Chance, events: list[Event]) -> DiceState:
    seat = state.up[state.queue[0]]
    draw = prepare(state.turn, bus)
    thrown = throw(draw, chance)
    turn, faces, rescued = resolve(draw.turn, thrown)
    dice = tuple(
        [
            rolled if face == rolled.face else RolledDie(rolled.die, rolled.face, face)
            for rolled, face in zip(thrown, faces, strict=True)
        ]
    )
    events.append(
        Rolled(
            seat=seat,
            dice=dice,
            brains=turn.brains,
            shotgun_total=turn.shotgun_total,
            rerolled=sum(draw.turn.footsteps),
            refilled=draw.refilled,
            rescued=rescued,
            bus=_bus_choice(state.turn, bus),
        )
    )
    last_roll = LastRoll(seat, dice, turn.brains, turn.shotgun_total)
    state = replace(state, turn=turn, last_roll=last_roll)

    if state.phase == "roll_off":
        return _bank(state, events, forced_by="roll_off")
    if turn.busted:
        events.append(Busted(seat, turn.brains))
        return _next_turn(_mark_last_roll(state, "busted"), events)
    if turn.bus == "stopped":
        return _bank(state, events, forced_by="bus_stop")
    return state


def _bus_choice(turn: Turn, bus: bool) -> Literal["boarded", "stayed", "got_off"] | None:
    if turn.bus == "riding":
        return "stayed" if bus else "got_off"
    return "boarded" if bus else None


def _bank(
    state: DiceState, events: list[Event], forced_by: Literal["bus_stop", "roll_off"] | None = None
) -> DiceState:
    side = state.queue[0]
    seat, score = state.up[side], state.scores[side] + state.turn.brains
    events.append(Banked(seat, state.turn.brains, score, forced_by))
    state = replace(_mark_last_roll(state, "banked"), scores=_with(state.scores, side, score))

    if state.phase == "race" and score >= state.options.goal:
        if state.options.ending == "sudden_death":
            return _finish(state)
        if state.options.ending == "last_chance":
            sides = state.sides_in_play()
            place = sides.index(side)
            state = replace(state, queue=sides[place:] + sides[:place])
        state = replace(state, phase="last_round")
        if state.queue[1:]:
            events.append(LastRoundBegan(seat, score, state.seats_up(state.queue[1:])))
    return _next_turn(state, events)


def _next_turn(state: DiceState, events: list[Event]) -> DiceState:
    side, queue = state.queue[0], state.queue[1:]
    partner = state.partner_of(state.up[side])
    if state.options.teams and partner not in state.left:
        state = replace(state, up=_with(state.up, side, partner))
    if not queue:
        return _next_round(state, events)
    # Only a last chance runs on past the end of a round.
    wrapped = _place(state, queue[0]) < _place(state, side)
    turn = _fresh_turn(state.options, state.phase)
    return replace(state, queue=queue, turn=turn, round=state.round + wrapped)


def _next_round(state: DiceState, events: list[Event]) -> DiceState:
    sides = state.sides_in_play()
    if state.phase != "race":
        best = _best(state, sides)
        sides = tuple(side for side in sides if state.scores[side] == best)
        if len(sides) == 1 or state.options.tiebreak == "shared":
            return _finish(state)
        roll_off = state.options.tiebreak == "roll_off"
        events.append(TiebreakBegan(state.seats_up(sides), best, roll_off))
        state = replace(state, phase="roll_off" if roll_off else "tiebreak", tied=sides)
    turn = _fresh_turn(state.options, state.phase)
    return replace(state, queue=sides, turn=turn, round=state.round + 1)


def _finish(state: DiceState) -> DiceState:
    return replace(state, phase="over", queue=(), turn=_fresh_turn(state.options, "over"))


def _fresh_turn(options: DiceOptions, phase: Phase) -> Turn:
    if phase == "roll_off":
        return new_turn()
    return new_turn(double_feature=options.double_feature, school_bus=options.school_bus)


def _mark_last_roll(state: DiceState, ended: Literal["banked", "busted", "forfeited"]) -> DiceState:
    if state.last_roll is None or not state.turn.rolled:
        return state
    return replace(state, last_roll=replace(state.last_roll, ended=ended))


def _best(state: DiceState, sides: tuple[int, ...]) -> int:
    return max(state.scores[side] for side in sides)


def _place(state: DiceState, side: int) -> int:
    """Where in a round the side plays, from 0."""
    return state.side_of(side - state.first_seat)


def _with(values: tuple[int, ...], place: int, value: int) -> tuple[int, ...]:
    return (*values[:place], value, *values[place + 1 :])
