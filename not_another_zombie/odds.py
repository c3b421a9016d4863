"""Exact chances that anyone can work out from the cards on the table."""

from collections.abc import Sequence
from fractions import Fraction

from not_another_zombie.cards import ZOMBIE, Card, Deck


def zombie_chance(deck: Deck, draw_pile: int, discards: Sequence[Card]) -> Fraction:
    """That the next card is a zombie. Nobody holds one, so those not discarded are in the pile."""
    if draw_pile:
        return Fraction(deck.zombie - discards.count(ZOMBIE), draw_pile)
    return Fraction(deck.zombie, len(discards))
