"""What a game is, and how one is played. Plain Python: no Django, I/O or clock."""

from games.engine.bots import Bot, BotLevel, Hint, Observation
from games.engine.chance import Chance, commitment, new_seed
from games.engine.game import (
    MOVE_LIMIT,
    Event,
    Game,
    IllegalMove,
    Move,
    Options,
    Setup,
    Statistic,
    Step,
    Value,
    gettext_noop,
    rank,
)
from games.engine.play import Playthrough

__all__ = [
    "MOVE_LIMIT",
    "Bot",
    "BotLevel",
    "Chance",
    "Event",
    "Game",
    "Hint",
    "IllegalMove",
    "Move",
    "Observation",
    "Options",
    "Playthrough",
    "Setup",
    "Statistic",
    "Step",
    "Value",
    "commitment",
    "gettext_noop",
    "new_seed",
    "rank",
]
