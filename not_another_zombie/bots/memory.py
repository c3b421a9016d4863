"""What an attentive player can work out about the other hands from the events they saw."""

import functools
from collections.abc import Iterable

from games.engine import Event, Move, Observation
from not_another_zombie import events
from not_another_zombie.bots.simple import plain_merit
from not_another_zombie.cards import WEAPON, ZOMBIE, Card, Deck
from not_another_zombie.state import Discard, Play

# For one face-down card: the chance that it is each kind.
Guess = dict[Card, float]

# Others are assumed to play sensibly, but no move is ruled out.
_ODD_MOVE = 0.05
_TINY = 1e-6


def weapon_chances(observation: Observation) -> list[float]:
    """By seat: the chance that the card which that seat holds is a weapon."""
    memory = _Memory(observation.view.deck, observation.players)
    for event in observation.history():
        memory.note(event)
    memory.fit_to_deck()
    return [hand[0].get(WEAPON, 0.0) if hand else 0.0 for hand in memory.hands]


class _Memory:
    """Follows each card in a hand as a guess, which is a certainty if the card was seen."""

    def __init__(self, deck: Deck, players: int) -> None:
        self.deck = deck.counts()
        del self.deck[ZOMBIE]
        # What is in the hands or the pile.
        self.face_down = dict(self.deck)
        self.hands: list[list[Guess]] = [[] for _ in range(players)]
        self.turn_seat = 0

    def note(self, event: Event) -> None:
        match event:
            case events.TurnBegan(seat):
                self.turn_seat = seat
            case events.Dealt(seat, card) | events.Drew(seat, card) if card != ZOMBIE:
                self.hands[seat].append({card: 1.0} if card else self.top_of_pile())
            case events.Played(seat, card):
                self.put_down(seat, Play(card))
            case events.Discarded(seat, card):
                self.put_down(seat, Discard(card))
            case events.Traded(seat, target, gave, got):
                self.hands[seat], self.hands[target] = self.hands[target], self.hands[seat]
                if gave and got:
                    self.hands[seat], self.hands[target] = [{got: 1.0}], [{gave: 1.0}]
            case events.Searched(_, seat, True) | events.Defended(seat):
                self.empty_hand(seat, [WEAPON])
            case events.Searched(_, seat, False):
                self.hands[seat] = [_scaled(guess | {WEAPON: 0}) for guess in self.hands[seat]]
            case events.Eliminated(seat, _, lost):
                self.empty_hand(seat, lost)
            case events.Reshuffled():
                # The pile ran out, so every card that is not a discard is in someone's hand.
                for _ in range(4):
                    self.fit_to_deck(pile_is_empty=True)
                self.face_down = dict(self.deck)

    def in_hands(self) -> Guess:
        total = dict.fromkeys(self.deck, 0.0)
        for hand in self.hands:
            for guess in hand:
                for card, chance in guess.items():
                    total[card] += chance
        return total

    def top_of_pile(self) -> Guess:
        held = self.in_hands()
        left = self.face_down.items()
        return _scaled({card: max(count - held[card], _TINY) for card, count in left if count})

    def put_down(self, seat: int, move: Play | Discard) -> None:
        if len(self.hands[seat]) < 2:
            self.empty_hand(seat, [move.card])
            return
        held, drawn = self.hands[seat]
        free_choice = seat == self.turn_seat
        was_drawn = drawn.get(move.card, 0) + _TINY
        was_held = held.get(move.card, 0) * free_choice
        self.face_down[move.card] -= 1
        kept = {
            card: (held.get(card, 0) * was_drawn + drawn.get(card, 0) * was_held)
            * _plausibility(move, card, free_choice)
            for card, count in self.face_down.items()
            if count
        }
        self.hands[seat] = [_scaled(kept)]

    def empty_hand(self, seat: int, shown: Iterable[Card]) -> None:
        self.hands[seat] = []
        for card in shown:
            if card != ZOMBIE:
                self.face_down[card] -= 1
        self.fit_to_deck()

    def fit_to_deck(self, *, pile_is_empty: bool = False) -> None:
        """Scales the guesses so that together they hold no more of a card than there is."""
        factors = {
            card: self.face_down[card] / held
            for card, held in self.in_hands().items()
            if held and (pile_is_empty or held > self.face_down[card])
        }
        for hand in self.hands if factors else ():
            hand[:] = [
                _scaled({card: chance * factors.get(card, 1) for card, chance in guess.items()})
                for guess in hand
            ]


def _scaled(weights: Guess) -> Guess:
    total = sum(weights.values())
    return {card: weight / total for card, weight in weights.items() if weight}


@functools.cache
def _plausibility(move: Play | Discard, kept: Card, free_choice: bool) -> float:
    """How likely a player is to make this move if it leaves them holding `kept`."""
    usable = {move.card, kept} if free_choice else {move.card}
    options: list[Move] = [Discard(card) for card in usable]
    options += [Play(card) for card in usable if card != WEAPON]
    armed = WEAPON in (move.card, kept)
    merits = [plain_merit(option, armed=armed) for option in options]
    if plain_merit(move, armed=armed) < max(merits):
        return _ODD_MOVE
    return 1 / merits.count(max(merits))
