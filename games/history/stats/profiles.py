"""One person's record, statistics and ratings."""

from typing import Literal

import msgspec
from django.db.models import F, Func, IntegerField, OuterRef, Subquery
from django.utils.translation import gettext

from games.accounts.models import User
from games.engine import Statistic
from games.history import services
from games.history.models import Career, Match, RatingLine, Unlisting, game_name, installed_game
from games.history.stats import leaderboards
from games.history.stats.seasons import ALL_TIME, Calendar


class Figure(msgspec.Struct):
    """A rate runs from 0 to 1. `value` is null where there is nothing to go by yet."""

    key: str
    label: str
    kind: Literal["best", "total", "rate"]
    value: int | float | None


class OwnRating(msgspec.Struct):
    season: str
    season_name: str
    rating: int
    rank: int
    matches: int
    provisional: bool = False


class GameCareer(msgspec.Struct):
    game: str
    name: str
    matches: int
    wins: int
    losses: int
    draws: int
    statistics: list[Figure]
    ratings: list[OwnRating]


class Profile(msgspec.Struct):
    """`updating` is true while a correction is still being worked into the figures.

    `listed` is false if staff have taken the caller off the leaderboards. A `rank` is then the
    one that they would have.
    """

    games: list[GameCareer]
    updating: bool
    listed: bool = True


def profile(user: User) -> Profile:
    updating = not services.catch_up()
    calendar = Calendar.load()
    ahead = leaderboards.ranked(OuterRef("game"), OuterRef("season")).filter(
        leaderboards.ahead_of(OuterRef("provisional"), OuterRef("points"))
    )
    counted = ahead.annotate(n=Func(F("pk"), function="COUNT", output_field=IntegerField()))
    ratings = user.ratings.filter(season__in=[ALL_TIME, calendar.current]).annotate(
        ahead=Subquery(counted.values("n"))
    )
    own: dict[str, list[OwnRating]] = {}
    for row in ratings.order_by("-season"):
        name, rank = calendar.name(row.season), row.ahead + 1
        own.setdefault(row.game, []).append(
            OwnRating(row.season, name, row.points, rank, row.matches, row.provisional)
        )
    careers = [_career(career, own.get(career.game, [])) for career in user.careers.all()]
    careers.sort(key=lambda career: (-career.matches, career.game))
    return Profile(careers, updating, listed=not Unlisting.objects.filter(user=user).exists())


def rating_changes(match: Match) -> dict[int | None, RatingLine]:
    """Each person's all-time line for this match."""
    services.settle([match])
    if not match.rated or match.voided or match.status != Match.Status.FINISHED:
        return {}
    lines = RatingLine.objects.filter(game=match.game, season=ALL_TIME, number=match.number or 0)
    return {line.person: line for line in lines}


def _career(career: Career, ratings: list[OwnRating]) -> GameCareer:
    game = installed_game(career.game)
    return GameCareer(
        game=career.game,
        name=game_name(career.game),
        matches=career.wins + career.losses + career.draws,
        wins=career.wins,
        losses=career.losses,
        draws=career.draws,
        statistics=[
            Figure(each.key, gettext(each.label), each.kind, _value(each, career))
            for each in (game.statistics if game else ())
        ],
        ratings=ratings,
    )


def _value(statistic: Statistic, career: Career) -> int | float | None:
    if statistic.kind == "best":
        return career.bests.get(statistic.key)
    total = career.totals.get(statistic.key, 0)
    if statistic.kind == "total":
        return total
    whole = career.totals.get(statistic.per)
    return total / whole if whole else None
