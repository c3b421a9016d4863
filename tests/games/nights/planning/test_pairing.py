from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.nights.planning import pairing

ANY_SIZE, TEAMS = range(2, 13), range(4, 13, 2)
seeded = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def alone(count):
    return [(person,) for person in range(count)]


def parties_of(sizes):
    people = iter(range(sum(sizes)))
    return [tuple(next(people) for _ in range(size)) for size in sizes]


def seat(parties, legal=ANY_SIZE, seed=0, **options):
    return pairing.seat(parties, legal=legal, random=Random(seed), **options)


def sizes(tables):
    return sorted(map(len, tables), reverse=True)


def repeats(tables, earlier):
    met = pairing.meetings(earlier)
    return sum(met[pair] for pair in pairing.meetings(tables))


def night(parties, rounds, seed):
    """The repeats in each round."""
    earlier, found = [], []
    for number in range(rounds):
        tables = seat(parties, earlier=earlier, seed=100 * seed + number)
        found.append(repeats(tables, earlier))
        earlier += tables
    return found


def every_seating(people, table_sizes):
    if not people:
        yield []
    for size in set(table_sizes):
        rest = list(table_sizes)
        rest.remove(size)
        for mates in combinations(people[1:], size - 1):
            for others in every_seating([p for p in people[1:] if p not in mates], rest):
                yield [(people[0], *mates), *others]


def together(party, tables):
    return any(set(party) <= set(table) for table in tables)


@pytest.mark.parametrize("wanted", [None, 3, 6])
def test_any_crowd_sits_once_each_at_even_tables_of_three_to_six(wanted):
    for count in [*range(3, 70), 199, 200]:
        tables = seat(alone(count), wanted=wanted)
        assert sorted(person for table in tables for person in table) == list(range(count))
        assert 3 <= sizes(tables)[-1] <= sizes(tables)[0] <= min(6, sizes(tables)[-1] + 1)


@pytest.mark.parametrize(
    ("count", "legal", "wanted", "expected"),
    [
        (2, ANY_SIZE, None, [2]),
        (5, ANY_SIZE, None, [5]),
        (7, ANY_SIZE, None, [4, 3]),
        (30, ANY_SIZE, None, [5] * 6),
        (30, ANY_SIZE, 6, [6] * 5),
        (10, ANY_SIZE, 5, [5, 5]),
        (10, TEAMS, None, [6, 4]),
        (7, TEAMS, None, [4, 3]),
        (5, [2, 3, 4], None, [3, 2]),
        (5, [2], None, [2, 2, 1]),
        (16, [8, 9], None, [8, 8]),
    ],
)
def test_table_sizes_keep_to_the_game(count, legal, wanted, expected):
    assert sizes(seat(alone(count), legal, wanted=wanted)) == expected


@seeded
@given(st.lists(st.integers(1, 9), min_size=2, max_size=14), st.sampled_from([ANY_SIZE, TEAMS]))
def test_any_families_are_seated_and_stay_so_in_later_rounds(family_sizes, legal):
    parties = parties_of(family_sizes)
    first = seat(parties, legal)
    second = seat(parties, legal, earlier=first, seed=1)
    for tables in (first, second):
        assert sorted(p for table in tables for p in table) == list(range(sum(family_sizes)))
        assert sizes(tables)[0] <= 6
    assert sizes(first) == sizes(second)


@seeded
@given(st.lists(st.integers(2, 6), min_size=1, max_size=10), st.integers(3, 12))
def test_families_that_fit_at_a_table_are_never_split(family_sizes, others):
    parties = parties_of(family_sizes + [1] * others)
    tables = seat(parties, earlier=seat(parties, seed=1))
    assert all(together(party, tables) for party in parties)
    assert sizes(tables)[-1] >= 3


def test_a_family_outweighs_even_tables_but_not_their_limits():
    assert sizes(seat(parties_of([5, 1, 1, 1]))) == [5, 3]
    assert sizes(seat(parties_of([3, 3, 2, 2, 2]))) == [6, 6]
    assert sizes(seat(parties_of([6, 1]))) == [4, 3]
    assert sizes(seat(parties_of([8]))) == [4, 4]


@pytest.mark.parametrize(
    "family_sizes", [[1] * 7, [1] * 8, [1] * 10, [2, 2, 1, 1, 1, 1, 1], [3, 2] + [1] * 5]
)
def test_each_round_has_the_fewest_repeats_that_brute_force_finds(family_sizes):
    parties, earlier = parties_of(family_sizes), []
    options = None
    for number in range(5):
        tables = seat(parties, earlier=earlier, seed=number)
        options = options or [
            list(pairing.meetings(option))
            for option in every_seating(list(range(sum(family_sizes))), sizes(tables))
            if all(together(party, option) for party in parties)
        ]
        met = pairing.meetings(earlier)
        assert repeats(tables, earlier) == min(sum(met[pair] for pair in o) for o in options)
        earlier += tables


@pytest.mark.parametrize(
    ("count", "rounds"), [(9, 4), (12, 3), (16, 3), (20, 3), (25, 3), (30, 3), (32, 5), (60, 10)]
)
def test_nobody_meets_twice(count, rounds):
    for seed in range(3):
        assert night(alone(count), rounds, seed) == [0] * rounds


def test_two_hundred_people_in_families_meet_no_stranger_twice():
    parties = parties_of([3] * 10 + [2] * 30 + [1] * 110)
    within_families = 3 * 10 + 30
    assert night(parties, 4, seed=0) == [within_families * number for number in range(4)]
