"""The odds against independently computed values, and against the dice that the game rolls."""

from collections import Counter
from fractions import Fraction
from math import sqrt
from random import Random

import pytest

from games.engine import Chance
from tests.zombie_dice.scripted import HORDE, Match
from zombie_dice.dice import BASE_CUP, SIDES, spread
from zombie_dice.odds import bust_chance, outcomes
from zombie_dice.turn import Turn, new_turn, prepare, resolve, throw


def heap(green=0, yellow=0, red=0):
    return (green, yellow, red, 0, 0, 0)


def first_roll(field):
    chances = Counter()
    for turn, chance in outcomes(new_turn()).items():
        chances[getattr(turn, field)] += chance
    return [str(chances[count]) for count in range(4)]


def test_first_roll_shotguns():
    assert first_roll("shotgun_total") == ["2683/7722", "1145/2574", "236/1287", "94/3861"]
    assert Match().view["bust_chance"] == 94 / 3861


def test_first_roll_brains():
    assert first_roll("brains") == ["631/2574", "127/286", "112/429", "64/1287"]


def test_the_78_faces_are_not_evenly_split():
    faces = Counter(face for die in spread(BASE_CUP) for face in SIDES[die])
    assert faces == {"brain": 29, "footsteps": 26, "shotgun": 23}


@pytest.mark.parametrize(
    ("footsteps", "cup", "chance"),
    [
        (heap(green=3), heap(1, 1, 1), "91/216"),
        (heap(1, 1, 1), heap(1, 1, 1), "13/18"),
        (heap(red=3), heap(1, 1, 0), "7/8"),
        (heap(yellow=1), heap(4, 2, 2), "1009/1512"),
    ],
)
def test_bust_chance_with_two_shotguns(footsteps, cup, chance):
    assert bust_chance(Turn(cup, footsteps, shotgun_total=2, rolled=True)) == Fraction(chance)


def test_bust_chance_counts_the_brain_dice_that_would_return():
    short = Turn(heap(red=1), brain_dice=heap(6, 4), shotgun_total=2, rolled=True)
    assert bust_chance(short) == bust_chance(Turn(heap(6, 4, 1), shotgun_total=2, rolled=True))


def test_the_view_gives_the_chance_of_each_way_to_go_on():
    match = Match(expansions=HORDE).roll("green footsteps, green footsteps, hunk double_shotgun")
    # Four of the bus's sides shoot, Yield is always safe, and on the other seven the greens decide.
    assert match.view["bus_bust_chance"] == float(Fraction(4, 12) + Fraction(7 * 11, 12 * 36))
    assert match.view["bust_chance"] == float(bust_chance(match.state.turn))


def test_quick_bust_chance_equals_resolving_every_roll_in_horde_edition_turns():
    random, checked = Random(4), Counter()
    turn = start = new_turn(double_feature=True, school_bus=True)
    for step in range(150):
        bus = turn.can_take_bus and random.random() < 0.6
        chances = outcomes(turn, bus)
        assert sum(chances.values()) == 1
        assert bust_chance(turn, bus) == sum(p for after, p in chances.items() if after.busted)
        draw = prepare(turn, bus)
        checked.update(bus=bus, helmet=turn.helmet, drink=turn.drink, refilled=draw.refilled)
        # Walks on through a roll that survives, to reach long turns.
        alive = [after for after in chances if not after.busted and after.bus != "stopped"]
        turn = start if step % 10 == 9 else random.choice(alive)
    assert min(checked[case] for case in ("bus", "helmet", "drink", "refilled")) >= 3


@pytest.mark.parametrize("bus", [False, True])
@pytest.mark.parametrize(
    "first",
    [
        "hunk double_brain, red shotgun, red shotgun",
        "santa helmet, hunk double_shotgun, hottie footsteps",
        "santa energy_drink, hottie brain, red shotgun",
        "santa footsteps, hunk footsteps, yellow shotgun",
    ],
)
def test_expansion_odds_agree_with_simulation(first, bus):
    trials = 4_000
    turn = Match(expansions=HORDE).roll(first).state.turn
    draw, chance = prepare(turn, bus), Chance(first, bus)
    seen = [resolve(draw.turn, throw(draw, chance)).turn for _ in range(trials)]
    exact = outcomes(turn, bus)
    assert set(seen) <= set(exact)

    def agrees(count, p):
        return abs(count - trials * p) <= 4 * sqrt(trials * p * (1 - p)) + 1

    assert agrees(sum(after.busted for after in seen), bust_chance(turn, bus))
    for brains, count in Counter(after.brains for after in seen).items():
        assert agrees(count, sum(p for after, p in exact.items() if after.brains == brains))
