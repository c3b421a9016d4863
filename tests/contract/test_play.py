"""What every game promises about playing a match."""

from random import Random

import msgspec
import pytest

from games.engine import MOVE_LIMIT, IllegalMove, Move, Playthrough, Setup, codec, rank
from tests.contract.kits import KITS
from tests.contract.matches import for_random_matches, take

# Checks that cost much in each state look only at the beginning of a very long match.
OPENING = 150


@for_random_matches(80)
def test_random_moves_end_the_match_with_ranks(game, plan):
    for match in plan.states():
        assert (match.to_act is None) == (match.result is not None)
        assert match.to_act is None or not game.is_beaten(match.state, match.to_act)
    assert len(match.result) == plan.setup.players
    assert tuple(match.result) == rank([-place for place in match.result], teams_of(match))


@for_random_matches(20)
def test_a_match_that_is_cut_short_has_ranks_or_none(game, plan):
    for match, _ in plan.steps(OPENING):
        if (standing := game.standing(match.state)) is not None:
            assert len(standing) == plan.setup.players
            assert tuple(standing) == rank([-place for place in standing], teams_of(match))


@pytest.mark.parametrize("habit", ["first", "last", "default"])
def test_even_players_who_always_do_the_same_end_the_match(game, habit):
    match = Playthrough(game, Setup(game.options_type(), game.min_players), habit)
    for _ in range(MOVE_LIMIT):
        legal = game.legal_moves(match.state)
        habits = {"first": legal[0], "last": legal[-1], "default": game.default_move(match.state)}
        match.move(habits[habit])
        if match.result:
            break
    assert match.result is not None


@for_random_matches(80)
def test_pieces_are_conserved(game, plan):
    kit = KITS[game.slug]
    at_first = kit.pieces(plan.begin().state)
    for match in plan.states():
        assert kit.pieces(match.state) == at_first


@for_random_matches(30)
def test_a_leaver_is_never_asked_to_move_and_does_not_win_alone(game, plan):
    gone = set()
    for match, action in plan.steps():
        assert match.to_act not in gone
        if not isinstance(action, Move):
            gone.add(action)
    assert any(place == 1 and seat not in gone for seat, place in enumerate(match.result))


@for_random_matches(15)
def test_an_illegal_move_changes_nothing(game, plan):
    known = {move for match, _ in plan.steps(OPENING) for move in game.legal_moves(match.state)}
    for match in plan.states(OPENING):
        legal = game.legal_moves(match.state) if match.to_act is not None else ()
        before = (match.state, match.steps, len(match.events))
        for move in [Move(), *known.difference(legal)]:
            with pytest.raises(IllegalMove):
                match.move(move)
        assert (match.state, match.steps, len(match.events)) == before


@for_random_matches(20)
def test_seed_and_moves_replay_to_the_same_state(game, plan):
    steps = list(plan.steps())
    played, replay = steps[0][0], plan.begin()
    for _, action in steps:
        stored = codec.to_json_value(action)
        take(replay, codec.parse_move(game, stored) if isinstance(action, Move) else stored)
    assert (replay.state, replay.events) == (played.state, played.events)


@for_random_matches(20)
def test_state_views_and_events_survive_json(game, plan):
    def stored(value, kind):
        # PostgreSQL's jsonb reorders keys.
        return msgspec.json.decode(msgspec.json.encode(value, order="sorted"), type=kind)

    assert stored(plan.setup.options, game.options_type) == plan.setup.options
    for match in plan.states(OPENING):
        assert stored(match.state, game.state_type) == match.state
        assert stored(game.view(match.state), game.view_type) == game.view(match.state)
        assert stored(game.private(match.state, 0), game.private_type) == game.private(
            match.state, 0
        )
        # Only a value with nothing mutable in it has a hash.
        hash(match.state)
    for reader in (0, None):
        shown = [game.show_event(event, reader) for event in match.events]
        assert codec.parse_events(game, codec.to_json_value(shown)) == shown


@for_random_matches(20)
def test_state_does_not_grow_with_the_length_of_the_match(game, plan):
    sizes = [len(msgspec.json.encode(match.state)) for match in plan.states()]
    assert max(sizes) < sizes[0] + 2_000


@for_random_matches(30)
def test_legal_moves_are_distinct_and_hold_the_default_move(game, plan):
    for match, _ in plan.steps(OPENING):
        legal = game.legal_moves(match.state)
        assert len(set(legal)) == len(legal)
        assert game.default_move(match.state) in legal


@for_random_matches(10)
def test_bots_and_hints_choose_legal_moves(game, plan):
    random = Random(0)
    for match, _ in plan.steps(40):
        observation = match.observe()
        for bot in game.bots:
            assert bot.choose(observation, random) in observation.legal_moves
        if hint := game.hint(observation):
            assert hint.move in observation.legal_moves
            assert "%(" not in hint.reason % hint.figures


@for_random_matches(10)
def test_the_tally_has_what_the_statistics_need(game, plan):
    *_, match = plan.states()
    needed = {key for figure in game.statistics for key in (figure.key, figure.per) if key}
    for seat in range(plan.setup.players):
        tally = game.tally(match.events, seat)
        assert needed <= set(tally)
        assert all(type(count) is int and count >= 0 for count in tally.values())


def teams_of(match):
    return match.game.teams(match.setup.options, match.setup.players)
