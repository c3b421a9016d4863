"""For those who write a game: a starting point, and the check of the contract."""

from games.kit.checking import Report, Verdict, check
from games.kit.rule import Kit

__all__ = ["Kit", "Report", "Verdict", "check"]
