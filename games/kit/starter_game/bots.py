"""A bot sees what a person in its seat would, and no more."""

from random import Random

from games.engine import BotLevel, Observation, gettext_noop

from .values import Play


def cheapest_winner(observation: Observation, random: Random) -> Play:
    cards = observation.private.cards
    to_beat = max(card or 0 for card in observation.view.played)
    return Play(min((card for card in cards if card > to_beat), default=min(cards)))


THRIFTY = BotLevel(
    level="thrifty",
    label=gettext_noop("Thrifty"),
    description=gettext_noop("Plays the lowest card that would win."),
    names=("Magpie", "Squirrel", "Hamster"),
    choose=cheapest_winner,
)
