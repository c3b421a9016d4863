"""What a game is, and how one is played. Plain Python: no Django, I/O or clock."""

from games.engine.bots import Bot, BotLevel, Hint, Observation
from games.engine.chance import Chance, commitment, new_seed
from games.engine.game import (
    MOVE_LIMIT,
    Game,
    IllegalMove,
    Reaction,
    Setup,
    Statistic,
    Transition,
    gettext_noop,
    rank,
)
from games.engine.play import Playthrough
from games.engine.values import Event, Move, Options, Value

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
    "Reaction",
    "Setup",
    "Statistic",
    "Transition",
    "Value",
    "commitment",
    "gettext_noop",
    "new_seed",
    "rank",
]
