"""A match without a server: for the arena, for verifying a record, and for tests."""

from collections.abc import Callable, Sequence
from typing import Any

from games.engine.bots import Observation
from games.engine.chance import Chance
from games.engine.game import AnyGame, IllegalMove, Setup, Transition
from games.engine.values import Event, Move


def observe(
    game: AnyGame, state: Any, *, options: Any, players: int, history: Callable[[], Sequence[Any]]
) -> Observation:
    seat = game.to_act(state)
    if seat is None:
        raise ValueError("The match is over.")
    return Observation(
        seat=seat,
        players=players,
        options=options,
        view=game.view(state),
        private=game.private(state, seat),
        legal_moves=game.legal_moves(state),
        history=history,
    )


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

    def move(self, move: Move) -> Transition[Any]:
        if self.to_act is None or move not in self.game.legal_moves(self.state):
            raise IllegalMove(move)
        return self._take(self.game.apply(self.state, move, self._chance()))

    def leave(self, seat: int) -> Transition[Any]:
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

    def _take(self, step: Transition[Any]) -> Transition[Any]:
        self.state = step.state
        self.events.extend(step.events)
        self.steps += 1
        return step
