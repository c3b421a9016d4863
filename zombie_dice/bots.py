"""Computer players, and the hint that a practice table offers."""

from random import Random

from games.engine import BotLevel, Hint, Move, Observation, gettext_noop
from zombie_dice.moves import ROLL, STOP
from zombie_dice.odds import bust_chance


def timid(observation: Observation, random: Random) -> Move:
    view = observation.view
    if STOP in observation.legal_moves and (view.brains >= 2 or view.shotgun_total >= 2):
        return STOP
    return ROLL


def classic(observation: Observation, random: Random) -> Move:
    view = observation.view
    if STOP not in observation.legal_moves:
        return ROLL
    if view.phase != "race" and view.brains < view.needs[observation.seat]:
        return ROLL
    spare = view.shotgun_limit - view.shotgun_total
    return STOP if spare == 1 or (spare == 2 and view.brains >= 5) else ROLL


def hint(observation: Observation) -> Hint | None:
    percent = round(100 * bust_chance(observation.view.turn))
    reason = gettext_noop("The next roll busts %(percent)s times in 100.")
    return Hint(classic(observation, Random()), reason, {"percent": percent})


BOTS = (
    BotLevel(
        "timid",
        gettext_noop("Timid"),
        gettext_noop("Banks early. A gentle opponent for children."),
        ("Wobbles", "Mumbles", "Tiptoe"),
        timid,
    ),
    BotLevel(
        "classic",
        gettext_noop("Classic"),
        gettext_noop("Stops at two shotguns, unless it must catch up."),
        ("Rex", "Mort", "Greta"),
        classic,
    ),
)
