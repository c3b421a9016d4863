"""The rules. Each round everyone plays one card, and the highest scores a point.

They are pure: no Django, files, clock or `random`. All chance comes from `Chance`.
"""

from collections.abc import Sequence
from typing import Any

from games.engine import (
    Chance,
    Event,
    Game,
    Piece,
    Setup,
    Transition,
    gettext_noop,
    rank,
    replace,
)

from .bots import THRIFTY
from .values import CARDS, Dealt, Hand, Play, Played, Scored, State, TrickOptions, View


class Rules(Game[TrickOptions, State]):
    slug = "starter-game"
    name = gettext_noop("Starter Game")
    summary = gettext_noop("Play the highest card to win the round.")
    min_players = 2
    max_players = 4

    options_type = TrickOptions
    state_type = State
    view_type = View
    private_type = Hand
    move_types = (Play,)
    event_types = (Dealt, Played, Scored)
    # For apps that draw the game themselves. The picture is in static/starter_game/.
    piece_kinds = (
        Piece(
            id="card",
            name=gettext_noop("Card"),
            text=gettext_noop("The highest number wins the round."),
            image="pieces/card.svg",
        ),
    )

    bots = (THRIFTY,)
    default_bot = THRIFTY.level

    def setup(self, setup: Setup[TrickOptions], chance: Chance) -> Transition[State]:
        deck, seats = chance.shuffled(CARDS), range(setup.players)
        rounds = range(setup.options.rounds)
        hands = tuple(tuple(sorted(deck.pop() for _ in rounds)) for _ in seats)
        public = View(
            played=(None,) * setup.players,
            points=(0,) * setup.players,
            playing=tuple(seats),
            turn=setup.first_seat,
        )
        dealt = [Dealt(seat, hands[seat]) for seat in seats]
        return Transition(State(public, hands, tuple(deck)), dealt)

    def to_act(self, state: State) -> int | None:
        return state.public.turn

    def legal_moves(self, state: State) -> Sequence[Play]:
        seat = state.public.turn
        return [] if seat is None else [Play(card) for card in state.hands[seat]]

    def default_move(self, state: State) -> Play:
        return self.legal_moves(state)[0]

    def apply(self, state: State, move: Play, chance: Chance) -> Transition[State]:
        seat = state.public.turn
        assert seat is not None
        hand = tuple(card for card in state.hands[seat] if card != move.card)
        played = changed(state.public.played, seat, move.card)
        state = replace(
            state,
            public=replace(state.public, played=played),
            hands=changed(state.hands, seat, hand),
            spent=(*state.spent, move.card),
        )
        return go_on(state, [Played(seat, move.card)])

    def leave(self, state: State, seat: int, chance: Chance) -> Transition[State]:
        playing = tuple(other for other in state.public.playing if other != seat)
        turn = state.public.turn if len(playing) > 1 else None
        public = replace(state.public, playing=playing, turn=turn)
        return go_on(replace(state, public=public), [])

    def view(self, state: State) -> View:
        return state.public

    def private(self, state: State, seat: int) -> Hand:
        return Hand(state.hands[seat])

    def show_event(self, event: Event, seat: int | None) -> Event:
        if isinstance(event, Dealt) and event.seat != seat:
            return Dealt(event.seat)
        return event

    def standing(self, state: State) -> Sequence[int]:
        playing, by_seat = state.public.playing, enumerate(state.public.points)
        return rank([(seat in playing, points) for seat, points in by_seat])

    def result(self, state: State) -> Sequence[int] | None:
        return self.standing(state) if state.public.turn is None else None


def go_on(state: State, events: list[Event]) -> Transition[State]:
    """Passes the turn to whoever has yet to play, or else scores the round."""
    public, turn = state.public, state.public.turn
    if turn is None:
        return Transition(state, events)
    if waiting := [seat for seat in public.playing if public.played[seat] is None]:
        turn = next((seat for seat in waiting if seat >= turn), waiting[0])
        return Transition(replace(state, public=replace(public, turn=turn)), events)
    card, winner = max((public.played[seat] or 0, seat) for seat in public.playing)
    public = replace(
        public,
        played=(None,) * len(public.played),
        points=changed(public.points, winner, public.points[winner] + 1),
        turn=winner if state.hands[winner] else None,
    )
    return Transition(replace(state, public=public), [*events, Scored(winner, card)])


def changed(by_seat: tuple[Any, ...], seat: int, value: Any) -> tuple[Any, ...]:
    return (*by_seat[:seat], value, *by_seat[seat + 1 :])


GAME = Rules()
