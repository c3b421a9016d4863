"""Ratings by openskill's Plackett-Luce model. Writers hold the game's ledger."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import OuterRef, QuerySet, Subquery
from openskill.models import PlackettLuce

from games.accounts.models import User
from games.history.models import Participant, Rating, RatingLine
from games.history.stats.seasons import ALL_TIME, Calendar

MODEL = PlackettLuce()
STARTING_POINTS = 1000
POINTS_PER_UNIT = 25
_FIGURES = ["mu", "sigma", "points", "matches", "wins"]


class Entrant(NamedTuple):
    person: int
    team: int | None
    rank: int
    outcome: str


class RatedMatch(NamedTuple):
    number: int
    ended_at: datetime
    entrants: list[Entrant]


def rate_range(game: str, *, after: int, through: int) -> None:
    """Writes the lines of these matches afresh, from the lines before them."""
    players = Participant.objects.filter(
        match__game=game, match__number__gt=after, match__number__lte=through, match__rated=True
    )
    stale = RatingLine.objects.filter(game=game, number__gt=after, number__lte=through)
    seasons = set(stale.values_list("season", flat=True).distinct())
    stale.delete()

    calendar = Calendar.load()
    by_season: dict[str, list[RatedMatch]] = defaultdict(list)
    for match in _rated_matches(players.filter(match__voided=False)):
        by_season[ALL_TIME].append(match)
        by_season[calendar.key_at(match.ended_at)].append(match)
    for season, matches in by_season.items():
        earlier = RatingLine.objects.filter(game=game, season=season, number__lte=after)
        latest = _latest(earlier, players)
        RatingLine.objects.bulk_create(lines(game, season, matches, latest))
    for season in seasons | set(by_season):
        _publish(game, season, players)


def lines(
    game: str, season: str, matches: Iterable[RatedMatch], latest: dict[int, RatingLine]
) -> Iterator[RatingLine]:
    """Rates matches in order. `latest` holds each person's last line, and is kept up to date."""
    newcomer = RatingLine(mu=MODEL.mu, sigma=MODEL.sigma, points=STARTING_POINTS, matches=0, wins=0)
    for match in matches:
        sides = _sides(match.entrants)
        before = [[latest.get(entrant.person, newcomer) for entrant in side] for side in sides]
        after = MODEL.rate(
            [[MODEL.rating(line.mu, line.sigma) for line in side] for side in before],
            ranks=[float(side[0].rank) for side in sides],
        )
        for side in zip(sides, before, after, strict=True):
            for entrant, last, skill in zip(*side, strict=True):
                points = round(STARTING_POINTS + POINTS_PER_UNIT * skill.ordinal())
                latest[entrant.person] = RatingLine(
                    game=game,
                    season=season,
                    person=entrant.person,
                    number=match.number,
                    mu=skill.mu,
                    sigma=skill.sigma,
                    points=points,
                    change=points - last.points,
                    matches=last.matches + 1,
                    wins=last.wins + (entrant.outcome == Participant.Outcome.WIN),
                )
                yield latest[entrant.person]


def _sides(entrants: Sequence[Entrant]) -> Collection[list[Entrant]]:
    """Teams stand or fall together. If a leaver split one, everyone is rated by their own place."""
    teams: dict[int | None, list[Entrant]] = defaultdict(list)
    for entrant in entrants:
        teams[entrant.team].append(entrant)
    if None in teams or any(len({each.rank for each in team}) > 1 for team in teams.values()):
        return [[entrant] for entrant in entrants]
    return teams.values()


def _rated_matches(players: QuerySet[Participant]) -> Iterable[RatedMatch]:
    matches: dict[int, RatedMatch] = {}
    rows = players.order_by("match__number", "seat").values_list(
        "match__number", "match__ended_at", "person", "team", "rank", "outcome"
    )
    for number, ended_at, *entrant in rows:
        assert number is not None
        assert ended_at is not None
        match = matches.setdefault(number, RatedMatch(number, ended_at, []))
        match.entrants.append(Entrant._make(entrant))
    return matches.values()


def _latest(among: QuerySet[RatingLine], players: QuerySet[Participant]) -> dict[int, RatingLine]:
    last = among.filter(person=OuterRef("person")).order_by("-number").values("pk")[:1]
    wanted = players.order_by().annotate(line=Subquery(last)).values("line")
    return {line.person: line for line in RatingLine.objects.filter(pk__in=wanted)}


def _publish(game: str, season: str, players: QuerySet[Participant]) -> None:
    """While old matches are rated again, a person keeps their old rating until it is reached."""
    latest = _latest(RatingLine.objects.filter(game=game, season=season), players)
    user_ids = set(User.objects.filter(pk__in=players.values("user")).values_list("pk", flat=True))
    Rating.objects.filter(game=game, season=season, user_id__in=user_ids - set(latest)).delete()
    Rating.objects.bulk_create(
        [
            Rating(game=game, season=season, user_id=pk, **{f: getattr(line, f) for f in _FIGURES})
            for pk, line in latest.items()
            if pk in user_ids
        ],
        update_conflicts=True,
        unique_fields=["user", "game", "season"],
        update_fields=_FIGURES,
    )
