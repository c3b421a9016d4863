"""The expert's move, with a reason that a child can follow."""

from random import Random

from games.engine import Hint, Move, Observation, gettext_noop
from not_another_zombie import cards
from not_another_zombie.bots.expert import expert
from not_another_zombie.bots.memory import weapon_chances
from not_another_zombie.state import Discard, Draw, Play


def advise(observation: Observation) -> Hint:
    # A fixed seed, so that asking twice gives the same advice.
    move = expert(observation, Random(0))
    figures = {"zombie_percent": round(100 * observation.view.zombie_chance)}
    if isinstance(move, Play) and move.target is not None:
        figures["weapon_percent"] = round(100 * weapon_chances(observation)[move.target])
    return Hint(move, _reason(observation, move), figures)


def _reason(observation: Observation, move: Move) -> str:
    armed = cards.WEAPON in observation.private.hand
    match move:
        case Draw():
            return gettext_noop("Draw. The chance of a zombie is %(zombie_percent)s%%.")
        case Play(cards.SKIP) if observation.view.phase == "draw":
            return gettext_noop("Skip this draw: the chance of a zombie is %(zombie_percent)s%%.")
        case Play(cards.SPECIAL_DELIVERY):
            return gettext_noop(
                "Make this player draw. The chance of a zombie is %(zombie_percent)s%%, "
                "and the chance that they hold a weapon is about %(weapon_percent)s%%."
            )
        case Play(cards.NO_WEAPONS_ALLOWED):
            return gettext_noop(
                "Search this player. The chance of finding a weapon is about %(weapon_percent)s%%."
            )
        case Play(cards.TRADE):
            return gettext_noop(
                "Trade with this player. The chance that you get a weapon is about "
                "%(weapon_percent)s%%."
            )
        case Play(cards.TAKE_A_CHANCE):
            return gettext_noop(
                "An extra draw is worth it here: the chance of a zombie is %(zombie_percent)s%%."
            )
        case Play(cards.ALL_TOGETHER_NOW):
            return gettext_noop(
                "Make everyone draw: you gain more from it than the others do. "
                "The chance that your card is a zombie is %(zombie_percent)s%%."
            )
        case Play(cards.REVERSE):
            return gettext_noop("Play Reverse. The new order of draws is no worse for you.")
        case Discard(cards.WEAPON) if len(observation.legal_moves) == 1:
            return gettext_noop("A weapon can never be played, so this one has to be discarded.")
        case _ if armed and move != Discard(cards.WEAPON):
            return gettext_noop("Let this card go and keep your weapon: it stops one zombie.")
    return gettext_noop("This card cannot help you right now, so let it go.")
