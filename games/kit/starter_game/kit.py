"""Tells `check_game` what the pieces are, and what is secret from whom."""

from random import Random

from games.engine import replace
from games.kit import Kit

from .values import State


class TrickKit(Kit):
    def pieces(self, state: State) -> list[int]:
        held = [card for hand in state.hands for card in hand]
        return sorted([*held, *state.undealt, *state.spent])

    def disguise(self, state: State, reader: int | None, random: Random) -> State:
        hands = list(state.hands)
        others = [seat for seat in range(len(hands)) if seat != reader]
        unseen = [*state.undealt, *(card for seat in others for card in hands[seat])]
        random.shuffle(unseen)
        for seat in others:
            hands[seat] = tuple(sorted(unseen.pop() for _ in hands[seat]))
        return replace(state, hands=tuple(hands), undealt=tuple(unseen))


KIT = TrickKit()
