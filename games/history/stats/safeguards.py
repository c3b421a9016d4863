"""What keeps ratings from being farmed. It needs no database, so a simulation runs the same code.

Whether a match can be rated at all is its table's decision; see `tables.decide`.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

RATED_PER_DAY = 5
WITNESSES_NEEDED = 3
# In points, as a leaderboard shows them.
LONGEST_LEAD = 250


class DailyLimit:
    """Counts each day's rated matches among the same people."""

    def __init__(self) -> None:
        self._rated: Counter[tuple[date, frozenset[int]]] = Counter()

    def is_reached(self, day: date, people: Iterable[int]) -> bool:
        return self._rated[day, frozenset(people)] >= RATED_PER_DAY

    def count(self, day: date, people: Iterable[int]) -> None:
        self._rated[day, frozenset(people)] += 1


@dataclass
class Acquaintance:
    """Finds each person's witnesses: opponents who have also played a match without them."""

    # For each person: who has been in every match of theirs, and whether ever as an opponent.
    always_with: dict[int, dict[int, bool]] = field(default_factory=dict)
    witnesses: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))

    def is_provisional(self, person: int) -> bool:
        return len(self.witnesses[person]) < WITNESSES_NEEDED

    def meet(self, teams: Mapping[int, int | None]) -> list[tuple[int, int]]:
        """Takes the next match, as each person's team. Gives each new (person, witness)."""

        def opposed(one: int, other: int) -> bool:
            return one != other and (teams[one] is None or teams[one] != teams[other])

        found = []
        for person in teams:
            before = self.always_with.get(person, dict.fromkeys(teams.keys() - {person}, False))
            found += [(o, person) for o, faced in before.items() if faced and o not in teams]
            self.always_with[person] = {
                o: faced or opposed(person, o) for o, faced in before.items() if o in teams
            }
        for person in teams:
            elsewhere = [o for o in teams if person not in self.always_with[o]]
            found += [(person, o) for o in elsewhere if opposed(person, o)]
        return [pair for pair in found if self._add(*pair)]

    def _add(self, person: int, witness: int) -> bool:
        needed = self.is_provisional(person) and witness not in self.witnesses[person]
        if needed:
            self.witnesses[person].add(witness)
        return needed


def out_of_reach(sides: Sequence[Mapping[int, int]], *, floor: int) -> Collection[int]:
    """Those whose rating a match leaves alone, given each side's people and their points.

    Someone far ahead of all their opponents neither gains nor loses. The others are then judged
    as if that side were not there, or losing on purpose would lift an accomplice for free.
    """
    remaining = sorted(sides, key=lambda side: max(side.values()))
    spared: list[int] = []
    while remaining:
        leaders = remaining.pop()
        rivals = max(floor, *remaining[-1].values()) if remaining else floor
        ahead = [person for person, points in leaders.items() if points >= rivals + LONGEST_LEAD]
        if not ahead:
            break
        spared += ahead
    return spared
