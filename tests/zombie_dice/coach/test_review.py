import pytest

from tests.zombie_dice.scripted import HORDE, SCHOOL_BUS, Match
from tests.zombie_dice.wandering import steps
from zombie_dice.coach.review import Frame, review
from zombie_dice.game import GAME
from zombie_dice.options import DiceOptions


class Recorded(Match):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.frames = [Frame(GAME.view(self.state))]

    def move(self, move, chance):
        super().move(move, chance)
        self.frames.append(Frame(GAME.view(self.state), move))
        return self

    @property
    def review(self):
        return review(self.state.options, self.frames)


def played(options, players, seed, leaver=None):
    frames = []
    for match, move in steps(options, players, seed, leaver):
        frames.append(Frame(GAME.view(match.state), move))
    return review(options, frames), match.result


def test_a_decision_costs_the_gap_to_the_best_move_however_the_dice_then_fall():
    def rolled_on(dice):
        match = Recorded(scores=[5, 9]).roll("green brain, green brain, green brain")
        match.roll("green brain, green brain, yellow brain")
        match.roll("yellow brain, red brain, yellow shotgun")
        match.roll("green brain, red footsteps, yellow shotgun")
        return match.roll(dice).review.moves[-1]

    lucky = rolled_on("red brain, green brain, green brain")
    unlucky = rolled_on("red shotgun, green brain, green brain")
    assert (
        lucky.cost
        == unlucky.cost
        == pytest.approx(lucky.win_chance.stop - lucky.win_chance.roll, abs=2e-6)
    )
    assert (lucky.best, lucky.move, lucky.grade) == ("stop", "roll", "blunder")
    assert lucky.luck > 0.1 > -0.1 > unlucky.luck
    assert unlucky.ended == "busted"


def test_a_known_position_is_judged_by_its_known_values():
    match = Recorded(scores=[4, 2]).roll("green shotgun, yellow shotgun, green brain")
    first, second = match.roll("green brain, green brain, green brain").review.moves
    assert (first.grade, first.cost) == ("forced", 0)
    assert first.win_chances[0] == pytest.approx(0.501333, abs=2e-6)
    assert second.cost == pytest.approx(0.501333 - 0.490632, abs=2e-6)
    assert second.grade == "inaccuracy"


def test_stopping_has_no_luck_and_can_throw_a_match_away():
    found = Recorded(scores=[12, 12]).bank(3).bank(2).review
    last = found.moves[-1]
    assert (last.luck, last.dice, last.grade, last.win_chances) == (0, (), "blunder", [1, 0])
    assert (found.seats[1].blunders, found.seats[1].decisions) == (1, 1)


def test_the_bus_sign_that_ends_a_turn_is_the_dices_doing():
    match = Recorded(expansions=SCHOOL_BUS).roll("green brain, green brain, green brain")
    last = match.bus("red brain, red brain, bus stop").review.moves[-1]
    assert (last.move, last.ended, last.brains_after) == ("bus", "banked", 5)
    assert last.luck > 0


def test_a_move_made_by_the_clock_is_not_held_against_the_player():
    match = Recorded().bank(1)
    assert match.review.seats[0].cost > 0.01
    match.frames[-1] = match.frames[-1]._replace(automatic=True)
    assert (match.review.seats[0].cost, match.review.seats[0].decisions) == (0, 0)
    assert match.review.moves[-1].automatic


@pytest.mark.parametrize("seed", range(4))
def test_between_two_players_luck_and_skill_explain_the_whole_result(seed):
    found, ranks = played(DiceOptions(), 2, seed)
    assert found.exact
    for seat, rival in (found.seats, found.seats[::-1]):
        assert seat.end == (ranks[seat.seat] == 1)
        assert seat.others == pytest.approx(rival.cost - rival.luck, abs=1e-4)


@pytest.mark.parametrize(
    ("options", "players", "leaver"),
    [
        (DiceOptions(goal=5), 2, 0),
        (DiceOptions(goal=5, tiebreak="roll_off"), 6, None),
        (DiceOptions(goal=5, tiebreak="shared", ending="last_chance"), 5, 2),
        (DiceOptions(goal=8, teams=True, expansions=HORDE), 6, 1),
        (DiceOptions(ending="sudden_death", show_odds=False), 3, None),
    ],
)
def test_any_table_gets_a_coherent_estimate(options, players, leaver):
    for seed in range(6):
        found, ranks = played(options, players, seed, leaver)
        assert not found.exact
        assert [seat.end > 0 for seat in found.seats] == [rank == 1 for rank in ranks]
        for move in found.moves:
            half = players // 2
            chances = move.win_chances
            by_side = map(max, chances[:half], chances[half:]) if options.teams else chances
            assert sum(by_side) == pytest.approx(1, abs=1e-4)
            assert min(chances) >= 0
            assert move.cost == 0 or move.move != move.best
