"""Run these with pytest. They need no database and no server."""

from games.engine import Playthrough, Setup
from games.kit import check

from ..game import GAME
from ..kit import KIT
from ..values import Play, TrickOptions


def test_it_keeps_to_the_contract() -> None:
    report = check(GAME, KIT)
    assert report.passed, report


def test_the_highest_card_wins_the_round() -> None:
    match = Playthrough(GAME, Setup(TrickOptions(rounds=1), players=2), seed="any")
    (first,), (second,) = match.state.hands
    match.move(Play(first))
    match.move(Play(second))
    assert match.result == ((1, 2) if first > second else (2, 1))


def test_whoever_leaves_comes_last() -> None:
    match = Playthrough(GAME, Setup(TrickOptions(), players=2), seed="any")
    match.leave(0)
    assert match.result == (2, 1)
