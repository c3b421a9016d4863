"""Where rating farmers end up beside an honest club: `python -m benchmark.history_farming`.

The results of the club's matches are drawn from hidden skills. They are rated by the product's
own code, once with its safeguards and once without.
"""

import argparse
import math
import os
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random
from statistics import correlation, median
from typing import NamedTuple

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup()

from games.history.models import RatingLine  # noqa: E402
from games.history.stats import ratings, safeguards  # noqa: E402
from games.tables.decide.outcomes import TURNS_TO_BE_RATED  # noqa: E402

MEMBERS, WEEKS, ROUNDS, TABLE = 24, 13, 4, 4
ATTENDANCE = 0.7
# With this spread of skills, a member one deviation above another beats them 62% of the time.
SKILL_SPREAD = 0.5
FARMER, SECOND_ACCOUNT, FIRST_GUEST = 0, 100, 200
FIRST_NIGHT = datetime(2030, 1, 4, 19, tzinfo=UTC)


class Game(NamedTuple):
    day: int
    # The winner first.
    order: Sequence[int]
    # How many everyone had had when it ended.
    turns: int = TURNS_TO_BE_RATED


class Standing(NamedTuple):
    rank: int
    points: int
    provisional: bool


def second_account_leaves(day: int) -> list[Game]:
    return [Game(day, [FARMER, SECOND_ACCOUNT], turns=0)] * 20


def second_account_loses_daily(day: int) -> list[Game]:
    return [Game(day + later // 20, [FARMER, SECOND_ACCOUNT]) for later in range(20 * 7)]


def fresh_guests_lose(day: int) -> list[Game]:
    return [Game(day, [FARMER, FIRST_GUEST + guest]) for guest in range(40)]


def guests_meet_and_lose(day: int) -> list[Game]:
    tables = [range(first, first + TABLE) for first in range(FIRST_GUEST, FIRST_GUEST + 40, TABLE)]
    return [Game(day, table) for table in tables] + fresh_guests_lose(day)


def guests_feed_a_second_account(day: int) -> list[Game]:
    """The second account is raised by fresh guests each day, and then loses to the farmer."""
    guests, games = count(FIRST_GUEST), guests_meet_and_lose(day)
    for later in range(day, day + 7):
        games += [Game(later, [SECOND_ACCOUNT, 40 + next(guests)]) for _ in range(10)]
        games += [Game(later, [FARMER, SECOND_ACCOUNT])] * safeguards.RATED_PER_DAY
    return games


Farm = Callable[[int], list[Game]]
# Each way to farm, and whether the farmer is also an average member of the club.
CASES: dict[str, tuple[Farm, bool]] = {
    "An average member who does not farm": (lambda day: [], True),
    "A second account leaves 20 matches at once": (second_account_leaves, False),
    "Forty fresh guests lose once each": (fresh_guests_lose, False),
    "A second account loses 20 matches a day for a week": (second_account_loses_daily, False),
    "Forty guests play each other first, then lose": (guests_meet_and_lose, False),
    "A member has forty fresh guests lose": (fresh_guests_lose, True),
    "A member's second account loses 20 a day for a week": (second_account_loses_daily, True),
    "110 guests and a second account, for a week": (guests_feed_a_second_account, False),
}


def club_games(skills: dict[int, float], random: Random) -> Iterator[Game]:
    for week in range(WEEKS):
        present = [member for member in skills if random.random() < ATTENDANCE]
        for _ in range(ROUNDS):
            random.shuffle(present)
            tables = math.ceil(len(present) / TABLE)
            for table in (present[first::tables] for first in range(tables)):
                form = {each: skills[each] - math.log(random.expovariate(1)) for each in table}
                yield Game(7 * week, sorted(table, key=lambda each: -form[each]))


def leaderboard(games: Sequence[Game], *, guarded: bool) -> dict[int, Standing]:
    matches = [
        ratings.RatedMatch(
            number,
            FIRST_NIGHT + timedelta(days=game.day),
            [ratings.Entrant(person, None, place, "") for place, person in enumerate(game.order)],
            guarded,
        )
        for number, game in enumerate(games)
        if game.turns >= TURNS_TO_BE_RATED or not guarded
    ]
    matches = ratings.within_daily_limit(matches, zone=UTC)
    latest: dict[int, RatingLine] = {}
    list(ratings.lines("", "", matches, latest))
    known = safeguards.Acquaintance()
    for match in matches:
        known.meet(dict.fromkeys(match.people))
    keys = {p: (guarded and known.is_provisional(p), -line.points) for p, line in latest.items()}
    return {
        person: Standing(1 + sum(other < key for other in keys.values()), -key[1], key[0])
        for person, key in keys.items()
    }


def season(
    seed: int, farm: Farm, member: bool, *, guarded: bool
) -> tuple[dict[int, Standing], dict[int, float]]:
    """The last leaderboard and the members' skills. Farming comes last, where it pays best."""
    random = Random(seed)
    skills = {each: random.gauss(0, SKILL_SPREAD) for each in range(1, MEMBERS + 1)}
    skills |= {FARMER: 0.0} if member else {}
    games = [*club_games(skills, random), *farm(7 * WEEKS)]
    return leaderboard(games, guarded=guarded), skills


def _cell(seeds: range, farm: Farm, member: bool, *, guarded: bool) -> str:
    boards = [season(seed, farm, member, guarded=guarded)[0] for seed in seeds]
    found = [board[FARMER] for board in boards if FARMER in board]
    if not found:
        return "Not rated"
    rank, points = median(s.rank for s in found), median(s.points for s in found)
    status = ", provisional" if all(s.provisional for s in found) else ""
    firsts = sum(s.rank == 1 for s in found)
    return f"Rank {rank:.0f} at {points:.0f}{status}; first in {firsts} of {len(seeds)}"


def _honest_cell(seeds: range, *, guarded: bool) -> str:
    clubs = [season(seed, lambda day: [], False, guarded=guarded) for seed in seeds]
    best = median(max(s.points for s in board.values()) for board, _ in clubs)
    fit = median(
        correlation([board[each].points for each in skills], list(skills.values()))
        for board, skills in clubs
    )
    provisional = sum(s.provisional for board, _ in clubs for s in board.values())
    return f"Leader at {best:.0f}; correlation with skill {fit:.2f}; {provisional} provisional"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clubs", type=int, default=20, help="how many, each with its own seed")
    seeds = range(parser.parse_args().clubs)
    print("| Who | Without the safeguards | With them |\n|---|---|---|")
    without, guarded = (_honest_cell(seeds, guarded=each) for each in (False, True))
    print(f"| The honest club | {without} | {guarded} |")
    for name, case in CASES.items():
        without, guarded = (_cell(seeds, *case, guarded=each) for each in (False, True))
        print(f"| {name} | {without} | {guarded} |")


if __name__ == "__main__":
    main()
