"""Points and places. Plain Python."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from games.engine.game import rank

# Divisible by twice the number of opponents at any table up to six, so points are whole.
WIN = 120
PAR = WIN // 2


@dataclass(frozen=True, slots=True)
class Effort:
    """How much of a seat's play was its person's own, and not a bot's or the clock's."""

    own_moves: int = 0
    other_moves: int = 0
    finished_by_bot: bool = False
    # They gave up while they were still in the game.
    left: bool = False

    @property
    def forfeits(self) -> bool:
        return self.left or self.other_moves > self.own_moves


@dataclass(frozen=True, slots=True)
class Score:
    place: int
    points: int


def score_match(ranks: Sequence[int], efforts: Sequence[Effort]) -> list[Score]:
    """`score_places`, for ranks in which those who forfeited have not yet been put last."""
    places = rank([(0,) if e.forfeits else (1, -r) for r, e in zip(ranks, efforts, strict=True)])
    return score_places(places, efforts)


def score_places(places: Sequence[int], efforts: Sequence[Effort]) -> list[Score]:
    """By seat: the share of opponents beaten, ties as halves, which is PAR on average at any size.

    Whoever gave up or left most moves to a bot gets nothing, and a bot's finish earns at most PAR.
    If no person made a move, nobody gets anything.
    """
    if not any(effort.own_moves for effort in efforts):
        return [Score(place, 0) for place in places]
    scores = []
    for place, effort in zip(places, efforts, strict=True):
        halves = 2 * sum(other > place for other in places) + places.count(place) - 1
        points = round(PAR * halves / max(len(places) - 1, 1))
        most = 0 if effort.forfeits else PAR if effort.finished_by_bot else WIN
        scores.append(Score(place, min(points, most)))
    return scores


@dataclass(slots=True)
class Tally:
    player: int
    rank: int = 1
    points: int = 0
    wins: int = 0
    played: int = 0
    # What the people they played against score in a match, on average.
    opposition: Fraction = Fraction(0)
    final_place: int | None = None


def podium(finals: Iterable[dict[int, Score]]) -> dict[int, Score]:
    """The order of all who have played a final, from a night's finals, the earliest first.

    A later final goes on top only if a champion defends the title in it. Any other ranks below.
    """
    order: dict[int, Score] = {}
    for final in finals:
        if len({score.place for score in final.values()}) == 1 and not any(
            score.points for score in final.values()
        ):
            continue  # Nobody played, and nobody gave up.
        defended = any(order[player].place == 1 for player in final if player in order)
        above, below = (final, order) if defended else (order, final)
        merits = {player: (0, -score.place) for player, score in below.items()}
        merits |= {player: (1, -score.place) for player, score in above.items()}
        places = rank(list(merits.values()))
        order = {player: Score(place, 0) for player, place in zip(merits, places, strict=True)}
    return order


def standings(
    players: Iterable[int],
    matches: Sequence[dict[int, Score]],
    final: dict[int, Score] | None = None,
    adjustments: Mapping[int, int] | None = None,
) -> list[Tally]:
    """Best first, by place in the final, points, wins and opposition. Equals keep their order."""
    tallies = {player: Tally(player) for player in players}
    listed = list(tallies.values())
    opponents: defaultdict[int, list[int]] = defaultdict(list)
    for match in matches:
        for player, score in match.items():
            tally = tallies.setdefault(player, Tally(player))
            tally.points += score.points
            tally.wins += score.place == 1 and score.points > PAR
            tally.played += 1
            opponents[player] += [other for other in match if other != player]
    for tally in listed:
        if faced := [tallies[other] for other in opponents[tally.player]]:
            tally.opposition = Fraction(sum(t.points for t in faced), sum(t.played for t in faced))
        if final and tally.player in final:
            tally.final_place = final[tally.player].place
    # After `opposition`, which is about play alone.
    for tally in listed:
        tally.points += (adjustments or {}).get(tally.player, 0)
    listed.sort(key=_merit, reverse=True)
    for index, tally in enumerate(listed):
        level = index and _merit(listed[index - 1]) == _merit(tally)
        tally.rank = listed[index - 1].rank if level else index + 1
    return listed


def _merit(tally: Tally) -> tuple[bool, int, int, int, Fraction]:
    place = tally.final_place
    return place is not None, -(place or 0), tally.points, tally.wins, tally.opposition
