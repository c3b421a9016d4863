"""Where a match stands when a turn begins, without seats, partners or leavers."""

from typing import NamedTuple

from zombie_dice.options import DiceOptions
from zombie_dice.state import Phase
from zombie_dice.view import DiceView


class Standing(NamedTuple):
    options: DiceOptions
    # One for each side in play, in the order of a round. An index into it is a place.
    scores: tuple[int, ...]
    # Whose turn it is.
    place: int
    phase: Phase = "race"
    # Once the race is over: the places that still get a turn after this one, in order.
    waiting: tuple[int, ...] = ()


def sides_in_play(view: DiceView) -> list[int]:
    """The side at each place. A side is named by the lowest seat that plays for it."""
    players = len(view.scores)
    count = players // 2 if view.teams else players
    sides = ((view.first_seat + place) % count for place in range(count))
    return [
        side for side in sides if any(seat not in view.left for seat in range(side, players, count))
    ]


def standing_of(view: DiceView, options: DiceOptions) -> Standing:
    sides = sides_in_play(view)
    count = len(view.scores) // 2 if view.teams else len(view.scores)
    place, *waiting = (sides.index(seat % count) for seat in view.to_play)
    return Standing(
        options,
        tuple([view.scores[side] for side in sides]),
        place,
        view.phase,
        () if view.phase == "race" else tuple(waiting),
    )
