"""The calculator's route, against the engine."""

from collections import Counter
from itertools import product
from random import Random

import pytest

from games.engine import Setup, codec
from games.engine.play import Playthrough
from games.web.problems import Problem
from tests.support.players import DICE
from tests.zombie_dice.scripted import DOUBLE_FEATURE, HORDE, SCHOOL_BUS
from zombie_dice.coach import scorepad
from zombie_dice.coach.scorepad import MOST_ENTRIES, keep_score
from zombie_dice.game import GAME
from zombie_dice.moves import STOP
from zombie_dice.options import DiceOptions

GREEN_BRAINS = "green brain, green brain, green brain"
BUST = "red shotgun, red shotgun, red shotgun"


def roll(dice):
    pairs = [each.split() for each in dice.split(",")]
    return {"type": "roll", "dice": [{"die": die, "face": face} for die, face in pairs]}


def turn(brains):
    return {"type": "turn", "brains": brains}


def after(*entries, players=2, **options):
    body = {"players": players, "options": options, "entries": entries}
    return codec.to_json_value(keep_score(body))


def copy_a_step(match, random, hands):
    """Plays on with seeded dice, and gives the entry of somebody who watched, and the events."""
    if random.random() < 0.01:
        seat = random.randrange(match.setup.players)
        return {"type": "leave", "seat": seat}, match.leave(seat).events
    moves = GAME.legal_moves(match.state)
    move = random.choices(moves, [1 if move == STOP else 3 for move in moves])[0]
    events = match.move(move).events
    if move == STOP:
        return {"type": "stop"}, events
    hand = next(hand for hand in hands if hand["move"] == move.__struct_config__.tag)
    drawn = Counter(each.die for each in events[0].dice) - Counter(hand["kept"])
    assert drawn.total() == hand["draws"]
    assert drawn <= Counter(hand["cup"])
    assert hand["refilled"] == events[0].refilled
    dice = [{"die": each.die, "face": each.face} for each in events[0].dice]
    return {"type": "roll", "dice": random.sample(dice, 3)}, events


def in_any_order(value):
    """People enter the dice of a roll in any order."""
    if isinstance(value, dict):
        return {k: sorted(v, key=str) if k == "dice" else in_any_order(v) for k, v in value.items()}
    return [in_any_order(each) for each in value] if isinstance(value, list) else value


def test_every_step_of_seeded_games_agrees_with_the_engine(monkeypatch):
    # The advice is most of the work, and has tests of its own.
    monkeypatch.setattr(scorepad, "judge", lambda standing, turn: None)
    seen = set()
    for seed, (expansions, ending, tiebreak, (players, teams)) in enumerate(
        product(
            [(), DOUBLE_FEATURE, SCHOOL_BUS, HORDE],
            ["finish_round", "last_chance", "sudden_death"],
            ["extra_round", "shared", "roll_off"],
            [(2, False), (5, False), (4, True)],
        )
    ):
        options = {"goal": 5, "ending": ending, "tiebreak": tiebreak}
        options |= {"teams": teams, "expansions": expansions}
        match = Playthrough(GAME, Setup(DiceOptions(**options), players), f"pad {seed}")
        random, pad = Random(seed), after(players=players, **options)
        while match.result is None:
            entry, events = copy_a_step(match, random, pad["hands"])
            pad = after(*pad["entries"], entry, players=players, **options)
            view, events = codec.to_json_value([GAME.view(match.state), events])
            # A turn that was shortened to its brains has no last roll.
            assert pad["view"] | {"last_roll": None} == view | {"last_roll": None}
            assert in_any_order(pad["events"]) == in_any_order(events)
            seen |= {key for event in events for key in (event["type"], *event)}
        assert (pad["ranks"], pad["moves"]) == (list(match.result), [])
    assert seen >= {"rescued", "refilled", "bus", "forced_by", "tiebreak", "roll_off", "forfeited"}


def test_the_advice_is_that_of_the_analysis_route(api):
    visitor = api.anonymous().http
    entries = [turn(4), turn(2), roll("green brain, green shotgun, yellow shotgun")]
    position = {
        "scores": [4, 2],
        "seat": 0,
        "brains": 1,
        "cup": {"green": 4, "yellow": 3, "red": 3},
        "footsteps": {},
        "shotguns": {"green": 1, "yellow": 1},
    }
    pad = visitor.post(f"/api/v1/games/{DICE}/scorepad/", json={"players": 2, "entries": entries})
    analysis = visitor.post(f"/api/v1/games/{DICE}/analysis/", json={"position": position})
    assert pad.json()["analysis"] == analysis.json()
    assert analysis.json()["best"] == "stop"


def test_a_rescue_takes_the_brains_away_and_puts_the_die_back():
    pad = after(
        roll("hottie brain, green brain, green brain"),
        roll("hunk shotgun, green brain, red brain"),
        expansions=DOUBLE_FEATURE,
    )
    assert (pad["view"]["brains"], pad["view"]["cup"]["hottie"]) == (4, 1)


def test_the_goal_leads_through_the_last_round_and_a_roll_off_to_a_winner():
    level = after(turn(13), turn(13), tiebreak="roll_off")
    assert (level["view"]["phase"], level["analysis"]["bust_chance"]) == ("roll_off", 0)
    over = after(*level["entries"], roll(BUST), roll(GREEN_BRAINS), tiebreak="roll_off")
    assert (over["ranks"], over["analysis"]) == ([2, 1], None)


def test_earlier_turns_shrink_to_one_entry_each_and_keep_their_corrections():
    correction = {"type": "score", "seat": 1, "score": 7}
    pad = after(roll(GREEN_BRAINS), correction, {"type": "stop"}, roll(BUST), roll(GREEN_BRAINS))
    assert pad["entries"] == [correction, turn(3), turn(0), roll(GREEN_BRAINS)]
    assert pad["view"] == after(*pad["entries"])["view"]
    assert pad["view"]["scores"] == [3, 7]


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        ([roll(GREEN_BRAINS), roll(BUST), {"type": "stop"}], "starts with a roll"),
        ([roll("green footsteps, red brain, red brain"), roll(BUST)], "must be rolled again"),
        ([roll("red brain, green brain, green brain"), roll(BUST)], "not in the cup"),
        ([roll("santa brain, green brain, green brain")], "not in the cup"),
        ([roll("green helmet, green brain, green brain")], "no such face"),
        ([roll("bus brain, green brain, green brain")], "cannot be taken"),
        ([roll(GREEN_BRAINS), roll("bus brain, bus brain, red brain")], "only one bus"),
        ([turn(13), turn(0), turn(1)], "is over"),
        ([turn(1), turn(0), turn(999)], "up to 999"),
        ([{"type": "score", "seat": 0, "score": 13}], "only by banking"),
        ([turn(13), {"type": "score", "seat": 0, "score": 1}], "only by banking"),
        ([{"type": "leave", "seat": 2}], "Nobody sits"),
        ([turn(0)] * (MOST_ENTRIES + 1), str(MOST_ENTRIES)),
    ],
)
def test_what_cannot_happen_is_refused_with_the_cause(entries, cause):
    with pytest.raises(Problem, match=cause) as refused:
        after(*entries, expansions=SCHOOL_BUS)
    assert (refused.value.status, list(refused.value.errors)) == (400, ["entries"])


def test_teams_need_an_even_table():
    with pytest.raises(Problem, match="even number"):
        after(players=5, teams=True)
