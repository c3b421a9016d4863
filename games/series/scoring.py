"""A league's order. Plain Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Result(NamedTuple):
    """How one person did on one night. `rank` is final only once the night has ended."""

    night: str
    points: int
    rank: int
    wins: int
    won_night: bool


@dataclass(slots=True)
class Entry:
    user_id: int
    results: Sequence[Result]
    counted: Sequence[Result]
    rank: int = 1

    @property
    def points(self) -> int:
        return sum(result.points for result in self.counted)

    @property
    def nights_won(self) -> int:
        return sum(result.won_night for result in self.results)

    @property
    def total_points(self) -> int:
        return sum(result.points for result in self.results)

    @property
    def wins(self) -> int:
        return sum(result.wins for result in self.results)

    @property
    def merit(self) -> tuple[int, int, int, int]:
        return self.points, self.nights_won, self.total_points, self.wins


def standings(results: Mapping[int, Sequence[Result]], best_nights: int | None) -> list[Entry]:
    """Best first. Those whom no tiebreak parts share a rank, and keep their order."""
    entries = [
        Entry(user_id, own, sorted(own, key=lambda result: -result.points)[:best_nights])
        for user_id, own in results.items()
    ]
    entries.sort(key=lambda entry: entry.merit, reverse=True)
    ranks: dict[tuple[int, ...], int] = {}
    for place, entry in enumerate(entries, 1):
        entry.rank = ranks.setdefault(entry.merit, place)
    return entries
