"""Who leads a game, all-time or in a season."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.engine import registry
from games.history import services
from games.history.models import Rating
from games.history.stats import seasons
from games.history.stats.seasons import ALL_TIME, Calendar
from games.web import problems

CURRENT = "current"


class Leader(msgspec.Struct):
    rank: int
    name: str
    rating: int
    matches: int
    wins: int
    you: bool


class SeasonInfo(msgspec.Struct):
    key: str
    name: str


class Leaderboard(msgspec.Struct):
    """`you` is the caller's own row, on whichever page it is. Ties run 1, 2, 2, 4."""

    game: str
    season: SeasonInfo
    seasons: list[SeasonInfo]
    updating: bool
    you: Leader | None
    results: list[Leader]
    next: str | None = None


def ranked(game: Any, season: Any) -> QuerySet[Rating]:
    return Rating.objects.filter(game=game, season=season, user__is_active=True)


def leaderboard(
    game: str, *, season: str = ALL_TIME, user_id: int | None = None, skip: int = 0, limit: int
) -> tuple[Leaderboard, bool]:
    """A page of it, and whether there is another. Raises `not_found`, or `invalid` for a season."""
    game, season = game.strip().lower(), season.strip().lower()
    if game not in registry.slugs():
        raise problems.not_found(_("There is no such game."))
    updating = not services.catch_up()
    calendar = Calendar.load()
    season = calendar.current if season == CURRENT else season
    keys = _season_keys(game, calendar)
    if season not in keys:
        choices = ", ".join([CURRENT, *keys])
        raise problems.invalid("season", _("Choose from: %(seasons)s.") % {"seasons": choices})

    everyone = ranked(game, season)
    rows = everyone.select_related("user").order_by("-points", "user_id")

    def rank_of(rating: Rating) -> int:
        return 1 + everyone.filter(points__gt=rating.points).count()

    def shown(rank: int, rating: Rating) -> Leader:
        name, mine = rating.user.display_name, rating.user_id == user_id
        return Leader(rank, name, rating.points, rating.matches, rating.wins, mine)

    page = list(rows[skip : skip + limit + 1])
    # A tie may have begun on the page before.
    rank_by_points = {page[0].points: rank_of(page[0])} if page and skip else {}
    leaders = [
        shown(rank_by_points.setdefault(rating.points, place), rating)
        for place, rating in enumerate(page[:limit], start=skip + 1)
    ]
    own = rows.filter(user_id=user_id).first() if user_id else None
    board = Leaderboard(
        game=game,
        season=SeasonInfo(season, calendar.name(season)),
        seasons=[SeasonInfo(key, calendar.name(key)) for key in keys],
        updating=updating,
        you=shown(rank_of(own), own) if own else None,
        results=leaders,
    )
    return board, len(page) > limit


def _season_keys(game: str, calendar: Calendar) -> list[str]:
    played = set(Rating.objects.filter(game=game).values_list("season", flat=True).distinct())
    keys = (played | {calendar.current}) - {ALL_TIME}
    return [ALL_TIME, *sorted(keys, key=seasons.first_day, reverse=True)]
