"""Nothing that a reader is shown may depend on what that reader may not know.

The check plays each step in two worlds that differ only in what is hidden from the reader.
A step may bring a secret into the open, which then shows in the view or in the reader's private
part. Where those stay the same in both worlds, the reader's events must be the same too.
"""

from dataclasses import replace
from random import Random

import pytest

from games.engine import Chance, Move, Setup, Value
from not_another_zombie import events
from not_another_zombie.game import NotAnotherZombieGame
from not_another_zombie.state import CardOptions, Hand, Play
from tests.contract.kits import KITS
from tests.contract.matches import Plan, for_random_matches


def knowledge(game, state, reader):
    return (
        game.view(state),
        game.to_act(state),
        game.result(state),
        None if reader is None else game.private(state, reader),
    )


def told(game, happened, reader):
    return [game.show_event(event, reader) for event in happened]


def check_the_deal(plan, readers):
    game, real = plan.game, plan.begin()
    for other_seed in range(8):
        twin = replace(plan, seed=f"twin {other_seed}").begin()
        for reader in readers:
            if knowledge(game, real.state, reader) == knowledge(game, twin.state, reader):
                same = told(game, real.events, reader) == told(game, twin.events, reader)
                assert same, "The events of the set-up leak."


def check_a_step(game, real, twin, action, reader):
    assert knowledge(game, real, reader) == knowledge(game, twin, reader), "A view leaks."
    if reader == game.to_act(real):
        assert game.legal_moves(real) == game.legal_moves(twin), "The legal moves leak."
    if isinstance(action, Move) and action not in game.legal_moves(twin):
        return
    rule = game.apply if isinstance(action, Move) else game.leave
    here, there = (rule(state, action, Chance("both worlds", 1)) for state in (real, twin))
    if any(isinstance(event, KITS[game.slug].wiping_events) for event in here.events):
        return
    if knowledge(game, here.state, reader) == knowledge(game, there.state, reader):
        assert told(game, here.events, reader) == told(game, there.events, reader), "Events leak."


def check_secrets(plan):
    game, random = plan.game, Random(plan.seed)
    readers = [None, *range(plan.setup.players)]
    check_the_deal(plan, readers)
    for match, action in plan.steps(limit=100):
        for reader in dict.fromkeys([match.to_act, *random.sample(readers, 3)]):
            twin = KITS[game.slug].disguise(match.state, reader, random)
            check_a_step(game, match.state, twin, action, reader)


@for_random_matches(25)
def test_no_view_event_or_legal_move_depends_on_a_secret(game, plan):
    check_secrets(plan)


@for_random_matches(5)
def test_a_game_without_secrets_shows_everyone_the_same(game, plan):
    """Such a game may be played on one shared phone. One with secrets must have a disguise."""
    kit, state, random = KITS[game.slug], plan.begin().state, Random(0)
    assert game.has_secrets == any(kit.disguise(state, None, random) != state for _ in range(20))
    if not game.has_secrets:
        for match in plan.states(limit=50):
            assert game.private(match.state, 0) == Value()
        assert told(game, match.events, None) == match.events


class ShowsTheTopCard(NotAnotherZombieGame):
    def view(self, state):
        return super().view(state), state.pile[-1:]


class ShowsANeighboursHand(NotAnotherZombieGame):
    def private(self, state, seat):
        return Hand(state.hands[seat] + state.hands[seat - 1])


class SearchesOnlyTheArmed(NotAnotherZombieGame):
    def legal_moves(self, state):
        unarmed = [seat for seat, hand in enumerate(state.hands) if "weapon" not in hand]
        useless = [Play("no_weapons_allowed", seat) for seat in unarmed]
        return [move for move in super().legal_moves(state) if move not in useless]


class ForgetsToHide(NotAnotherZombieGame):
    def __init__(self, kind):
        self.kind = kind

    def show_event(self, event, seat):
        return event if isinstance(event, self.kind) else super().show_event(event, seat)


@pytest.mark.parametrize(
    ("leaky_game", "verdict"),
    [
        (ShowsTheTopCard(), "A view leaks"),
        (ShowsANeighboursHand(), "A view leaks"),
        (SearchesOnlyTheArmed(), "The legal moves leak"),
        (ForgetsToHide(events.Dealt), "The events of the set-up leak"),
        (ForgetsToHide(events.Drew), "Events leak"),
        (ForgetsToHide(events.Traded), "Events leak"),
    ],
    ids=["top card", "neighbour", "legal moves", "dealt", "drew", "traded"],
)
def test_the_check_catches_a_planted_leak(leaky_game, verdict):
    def check_ten_matches():
        for seed in range(10):
            check_secrets(Plan(leaky_game, Setup(CardOptions(), players=4), str(seed)))

    with pytest.raises(AssertionError, match=verdict):
        check_ten_matches()
