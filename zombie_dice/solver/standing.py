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


def side_of(view: DiceView, seat: int) -> int:
    """A side is named by the lowest seat that plays for it."""
    return seat % (len(view.scores) // 2) if view.teams else seat


def sides_in_play(view: DiceView) -> list[int]:
    """The side at each place."""
    players = len(view.scores)
    present = {side_of(view, seat) for seat in range(players) if seat not in view.left}
    in_order = (side_of(view, (view.first_seat + place) % players) for place in range(players))
    return [side for side in dict.fromkeys(in_order) if side in present]


def standing_of(view: DiceView, options: DiceOptions) -> Standing:
    sides = sides_in_play(view)
    place, *waiting = (sides.index(side_of(view, seat)) for seat in view.to_play)
    return Standing(
        options,
        tuple([view.scores[side] for side in sides]),
        place,
        view.phase,
        () if view.phase == "race" else tuple(waiting),
    )
