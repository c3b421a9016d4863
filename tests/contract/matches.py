"""Random matches of any game: random options, box, table size, moves and leavers."""

from dataclasses import dataclass
from random import Random

import msgspec
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import inspect

from games.engine import MOVE_LIMIT, Move, Playthrough, Setup
from games.engine.game import AnyGame
from tests.contract.kits import KITS


@dataclass(frozen=True)
class Plan:
    game: AnyGame
    setup: Setup
    seed: str
    # Before each move, the chance that somebody leaves instead.
    leaving: float = 0

    def begin(self):
        return Playthrough(self.game, self.setup, self.seed)

    def steps(self, limit=None):
        """Yields the match before each step, with the move or leaving seat about to be taken."""
        match, random = self.begin(), Random(self.seed)
        present = list(range(self.setup.players))
        while match.result is None and match.steps != limit:
            assert match.steps <= MOVE_LIMIT + self.setup.players, "The match does not end."
            if random.random() < self.leaving:
                action = present.pop(random.randrange(len(present)))
            else:
                action = random.choice(self.game.legal_moves(match.state))
            yield match, action
            take(match, action)

    def states(self, limit=None):
        """Yields the match in every state, the last included."""
        for match, _ in self.steps(limit):
            yield match
        yield match


def take(match, action):
    return match.move(action) if isinstance(action, Move) else match.leave(action)


def values(kind):
    """A strategy for an option of this msgspec type."""
    match kind:
        case inspect.Metadata():
            return values(kind.type)
        case inspect.BoolType():
            return st.booleans()
        case inspect.IntType():
            return st.integers(kind.ge, kind.le)
        case inspect.LiteralType():
            return st.sampled_from(kind.values)
        case inspect.VarTupleType() | inspect.FrozenSetType():
            return st.lists(values(kind.item_type), max_size=kind.max_length)
    raise NotImplementedError(f"Teach the contract suite to make options of the type {kind}.")


@st.composite
def plans(draw, game):
    fields = inspect.type_info(game.options_type).fields
    raw = {field.encode_name: draw(values(field.type)) for field in fields}
    options = msgspec.convert(raw, game.options_type)
    sizes = range(game.min_players, game.max_players + 1)
    players = draw(st.sampled_from([n for n in sizes if not game.seating_problem(options, n)]))
    first_seat = draw(st.integers(0, players - 1))
    setup = Setup(options, players, first_seat, draw(KITS[game.slug].equipment))
    seed = str(draw(st.integers(0, 2**32)))
    return Plan(game, setup, seed, leaving=draw(st.sampled_from([0, 0.01, 0.2])))


def for_random_matches(examples):
    """Runs a test of (game, plan) on this many plans, the same ones on every run."""

    def decorate(check):
        @settings(
            max_examples=examples,
            derandomize=True,
            database=None,
            deadline=None,
            suppress_health_check=[HealthCheck.too_slow, HealthCheck.differing_executors],
        )
        @given(data=st.data())
        def test(game, data):
            check(game, data.draw(plans(game)))

        return test

    return decorate
