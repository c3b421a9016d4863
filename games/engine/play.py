"""A match without a server: for the arena, for verifying a record, and for tests."""

from collections.abc import Sequence
from typing import Any

from games.engine.bots import Observation, observe
from games.engine.chance import Chance
from games.engine.game import AnyGame, Event, IllegalMove, Move, Setup, Step


class Playthrough:
    """Numbers its steps as a table does: 0 is the set-up, then one for each move or leaver."""

    def __init__(self, game: AnyGame, setup: Setup[Any], seed: str) -> None:
        self.game = game
        self.setup = setup
        self.seed = seed
        self.steps = 0
        self.events: list[Event] = []
        self._take(game.setup(setup, self._chance()))

    @property
    def to_act(self) -> int | None:
        return self.game.to_act(self.state)

    @property
    def result(self) -> Sequence[int] | None:
        return self.game.result(self.state)

    def move(self, move: Move) -> Step[Any]:
        if self.to_act is None or move not in self.game.legal_moves(self.state):
            raise IllegalMove(move)
        return self._take(self.game.apply(self.state, move, self._chance()))

    def leave(self, seat: int) -> Step[Any]:
        return self._take(self.game.leave(self.state, seat, self._chance()))

    def observe(self) -> Observation:
        seat, so_far = self.to_act, len(self.events)
        return observe(
            self.game,
            self.state,
            options=self.setup.options,
            players=self.setup.players,
            history=lambda: [self.game.show_event(event, seat) for event in self.events[:so_far]],
        )

    def _chance(self) -> Chance:
        return Chance(self.seed, self.steps)

    def _take(self, step: Step[Any]) -> Step[Any]:
        self.state = step.state
        self.events.extend(step.events)
        self.steps += 1
        return step
