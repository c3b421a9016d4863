"""The hint at a practice table: the solver's move, and why."""

from games.engine import Hint, Observation, gettext_noop
from zombie_dice.moves import BUS, ROLL, STOP
from zombie_dice.solver import Assessment, assess, standing_of
from zombie_dice.turn import Turn

_COMPARISONS = {
    ROLL: gettext_noop(
        "Roll again: that wins about %(roll)s games in 100, and stopping wins %(stop)s."
    ),
    STOP: gettext_noop(
        "Stop and bank: that wins about %(stop)s games in 100, and going on wins %(go_on)s."
    ),
    BUS: gettext_noop(
        "Ride the bus: that wins about %(bus)s games in 100, a plain roll %(roll)s, "
        "and stopping %(stop)s."
    ),
}
_CLOSE_CALLS = {
    ROLL: gettext_noop("Roll again, but it is a very close call."),
    STOP: gettext_noop("Stop and bank, but it is a very close call."),
    BUS: gettext_noop("Ride the bus, but it is a very close call."),
}


def hint(observation: Observation) -> Hint:
    turn = observation.view.turn
    assessment = assess(standing_of(observation.view, observation.options), turn)
    chances = {"roll": assessment.roll, "stop": assessment.stop}
    if assessment.bus is not None:
        chances["bus"] = assessment.bus
    chances["go_on"] = max(assessment.roll, assessment.bus or 0.0)
    percents = {move: round(100 * chance, 1) for move, chance in chances.items()}
    reason = _reason(assessment, turn, close=percents["go_on"] == percents["stop"])
    return Hint(assessment.best, reason, {**percents, "exact": assessment.exact})


def _reason(assessment: Assessment, turn: Turn, *, close: bool) -> str:
    if not turn.rolled:
        return gettext_noop("A turn starts with a roll. You win about %(roll)s games in 100 here.")
    if assessment.stop == 1:
        return gettext_noop("Stop and bank: these brains win the game.")
    if assessment.stop == 0:
        return gettext_noop("Keep going: if you stop now, you lose.")
    if not turn.brains and assessment.best == ROLL:
        return gettext_noop("Roll again: you have no brains to lose.")
    return (_CLOSE_CALLS if close else _COMPARISONS)[assessment.best]
