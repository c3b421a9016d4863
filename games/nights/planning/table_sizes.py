"""How many tables of which size, and a first seating that keeps families together. Plain Python."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

SMALLEST, USUAL, LARGEST = 3, 4, 6

# People who sit together: a family, or one person.
Party = tuple[int, ...]


def plan(
    parties: Sequence[Party], *, legal: Sequence[int], wanted: int | None = None
) -> list[list[Party]]:
    """Tables of `legal` sizes for everyone. Seats are left over only if the sizes cannot add up.

    A family is split only if no choice of sizes keeps it whole.
    """
    layouts = _layouts(sum(map(len, parties)), legal)
    layouts.sort(key=lambda sizes: _drawbacks(sizes, wanted))
    largest = max(sizes[0] for sizes in layouts)
    parties = [piece for party in parties for piece in _split(party, largest)]
    while True:
        parties.sort(key=len, reverse=True)
        for sizes in layouts:
            if tables := _pack(parties, sizes, tight=False) or _pack(parties, sizes, tight=True):
                return tables
        parties[:1] = _split(parties[0], len(parties[0]) - 1)


def _layouts(people: int, legal: Sequence[int]) -> list[tuple[int, ...]]:
    fitting = sorted((size for size in legal if size <= LARGEST), reverse=True) or [min(legal)]
    usual = [size for size in fitting if size >= SMALLEST]
    seats = people
    while not (found := list(_sums(seats, usual)) or list(_sums(seats, fitting))):
        seats += 1
    return found


def _sums(total: int, sizes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    if not total:
        yield ()
    elif sizes:
        size, smaller = sizes[0], sizes[1:]
        most = total // size
        for count in range(0 if smaller else most, most + 1):
            for rest in _sums(total - count * size, smaller):
                yield (size,) * count + rest


def _drawbacks(sizes: tuple[int, ...], wanted: int | None) -> tuple[float, ...]:
    spread, average = sizes[0] - sizes[-1], sum(sizes) / len(sizes)
    if wanted:
        return max(spread, 1), abs(average - wanted), spread
    # With fewer tables than seats at one, some of its players must meet again next round.
    crowding = max(sizes[0] - len(sizes), 0)
    return max(spread, 1), crowding, spread, abs(average - USUAL), -average


def _split(party: Party, largest: int) -> list[Party]:
    pieces = -(-len(party) // largest)
    return [party[start::pieces] for start in range(pieces)]


def _pack(parties: list[Party], sizes: tuple[int, ...], *, tight: bool) -> list[list[Party]] | None:
    """Puts each party, largest first, at the table with the most room, or the least needed."""
    tables: list[list[Party]] = [[] for _ in sizes]
    by_room: defaultdict[int, list[int]] = defaultdict(list)
    for table, size in enumerate(sizes):
        by_room[size].append(table)
    for party in parties:
        rooms = range(len(party), sizes[0] + 1)
        room = next((room for room in (rooms if tight else rooms[::-1]) if by_room[room]), None)
        if room is None:
            return None
        table = by_room[room].pop()
        tables[table].append(party)
        by_room[room - len(party)].append(table)
    return tables
