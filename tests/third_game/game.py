"""Grave Digger: a whole game in one file, which nothing in games/ has heard of.

One grave hides the treasure. Each player is secretly told of one grave that is empty.
Players dig in turn, and whoever finds the treasure wins.
"""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from games.engine import BotLevel, Event, Game, Move, Options, Transition, Value, gettext_noop, rank


class GraveOptions(Options, frozen=True):
    graves: Annotated[
        int,
        Meta(
            ge=3,
            le=9,
            title=gettext_noop("Graves"),
            description=gettext_noop("How many graves there are to dig up."),
        ),
    ] = 6


class Graveyard(Value, frozen=True):
    """The view."""

    undug: tuple[int, ...]
    diggers: tuple[int, ...]
    turn: int
    winner: int | None = None


class State(Value, frozen=True):
    yard: Graveyard
    treasure: int
    clues: tuple[int, ...]


class Clue(Value, frozen=True):
    empty_grave: int


class Dig(Move, frozen=True, tag="dig"):
    grave: int


class Whispered(Event, frozen=True, tag="whispered"):
    seat: int
    empty_grave: int | None = None


class Dug(Event, frozen=True, tag="dug"):
    seat: int
    grave: int
    found: bool


def heed_the_clue(observation, random):
    known_empty = observation.private.empty_grave
    return random.choice([move for move in observation.legal_moves if move.grave != known_empty])


def next_digger(yard):
    return next((seat for seat in yard.diggers if seat > yard.turn), yard.diggers[0])


class GraveDigger(Game[GraveOptions, State]):
    slug = "grave-digger"
    name = gettext_noop("Grave Digger")
    summary = gettext_noop("Dig up the treasure before anyone else does.")
    min_players = 2
    max_players = 4

    options_type = GraveOptions
    state_type = State
    view_type = Graveyard
    private_type = Clue
    move_types = (Dig,)
    event_types = (Whispered, Dug)

    default_bot = "digger"
    bots = (
        BotLevel(
            level="digger",
            label=gettext_noop("Digger"),
            description=gettext_noop("Digs anywhere but in the grave it knows to be empty."),
            names=("Mole", "Badger", "Gopher", "Worm"),
            choose=heed_the_clue,
        ),
    )

    def setup(self, setup, chance):
        graves, seats = range(setup.options.graves), range(setup.players)
        treasure, *empty = chance.shuffled(graves)
        clues = tuple(chance.choice(empty) for _ in seats)
        yard = Graveyard(undug=tuple(graves), diggers=tuple(seats), turn=setup.first_seat)
        return Transition(
            State(yard, treasure, clues), [Whispered(seat, clues[seat]) for seat in seats]
        )

    def to_act(self, state):
        return state.yard.turn if state.yard.winner is None else None

    def legal_moves(self, state):
        return [Dig(grave) for grave in state.yard.undug]

    def default_move(self, state):
        return Dig(state.yard.undug[0])

    def apply(self, state, move, chance):
        seat, found = state.yard.turn, move.grave == state.treasure
        yard = replace(
            state.yard,
            undug=tuple(grave for grave in state.yard.undug if grave != move.grave),
            turn=next_digger(state.yard),
            winner=seat if found else None,
        )
        return Transition(replace(state, yard=yard), [Dug(seat, move.grave, found)])

    def leave(self, state, seat, chance):
        diggers = tuple(digger for digger in state.yard.diggers if digger != seat)
        yard = replace(
            state.yard,
            diggers=diggers,
            turn=next_digger(state.yard) if seat == state.yard.turn else state.yard.turn,
            winner=diggers[0] if len(diggers) == 1 else None,
        )
        return Transition(replace(state, yard=yard))

    def result(self, state):
        yard, seats = state.yard, range(len(state.clues))
        if yard.winner is None:
            return None
        return rank([(seat == yard.winner, seat in yard.diggers) for seat in seats])

    def view(self, state):
        return state.yard

    def private(self, state, seat):
        return Clue(state.clues[seat])

    def show_event(self, event, seat):
        if isinstance(event, Whispered) and event.seat != seat:
            return Whispered(event.seat)
        return event


GAME = GraveDigger()
