"""Exact chances that anyone can work out from the cards on the table."""

from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from not_another_zombie.cards import ZOMBIE, Card, Deck


class Opening(NamedTuple):
    """The chances of the player who goes first."""

    players: int
    cards: int
    weapons: int
    dealt_a_weapon: Fraction
    draws_a_zombie: Fraction
    out_at_once: Fraction


def zombie_chance(deck: Deck, draw_pile: int, discards: Sequence[Card]) -> Fraction:
    """That the next card is a zombie. Nobody holds one, so those not discarded are in the pile."""
    if draw_pile:
        return Fraction(deck.zombie - discards.count(ZOMBIE), draw_pile)
    return Fraction(deck.zombie, len(discards))


def opening_odds(deck: Deck, players: int) -> Opening:
    cards = len(deck.cards())
    weapon = Fraction(deck.weapon, cards - deck.zombie)
    zombie = zombie_chance(deck, cards - players, ())
    # The deal holds no zombie, so what it gave a player says nothing about where the zombies lie.
    return Opening(players, cards, deck.weapon, weapon, zombie, zombie * (1 - weapon))
