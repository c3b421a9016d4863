"""Reads of matches, and who may make them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from django.utils.translation import gettext as _

from games.accounts.access import roles
from games.history.models import Match, Participant
from games.tables import selectors as tables
from games.tables.commit.records import Record
from games.web import lanes, problems
from games.web.problems import Problem

STEPS_AT_ONCE = 100


def all_matches() -> QuerySet[Match]:
    players = Participant.objects.select_related("user")
    return Match.objects.prefetch_related(Prefetch("participants", players))


def find_match(match_id: UUID | str, *, user: Any) -> Match:
    """Raises `not_found`, also for a private table's match that this user had no part in."""
    try:
        match = all_matches().filter(uuid=UUID(str(match_id))).first()
    except ValueError:
        match = None
    if match is None or not may_read(match, user):
        raise problems.not_found(
            _("There is no such match, or it is private: then only its players can open it.")
        )
    return match


def may_read(match: Match, user: Any) -> bool:
    runs_its_night = bool(match.night) and roles.can_host(user)
    return match.public or user.is_staff or runs_its_night or seat_of(match, user) is not None


def seat_of(match: Match, user: Any) -> Participant | None:
    players = match.participants.all() if user.is_authenticated else []
    return next((player for player in players if player.user_id == user.pk), None)


def match_records(match: Match, *, after: int = 0, limit: int | None = None) -> list[Record]:
    """The stored steps, secrets included. Raises `not_finished` while the match is played."""
    require_over(match)
    after = max(after, match.first_version - 1)
    return tables.records(
        tables.steps(match.table_id, after=after, through=match.last_version)[:limit]
    )


def require_over(match: Match) -> None:
    if not match.is_over:
        raise Problem("not_finished", _("This match is still being played."))


def each_record(match: Match) -> Iterator[Record]:
    """All steps so far, secrets included. Few are in memory at a time, and a lane can rest."""
    after = match.first_version - 1
    while batch := tables.records(
        tables.steps(match.table_id, after=after, through=match.last_version)[:STEPS_AT_ONCE]
    ):
        yield from lanes.paced(batch)
        if len(batch) < STEPS_AT_ONCE:
            return
        after = batch[-1].version


def matches_of(
    user_id: int, *, game: str | None = None, before: int | None = None, limit: int
) -> QuerySet[Match]:
    """Newest first. The page is cut from the person's own index, however many they have."""
    played = Participant.objects.filter(user_id=user_id).order_by("-match_id")
    if game:
        played = played.filter(match__game=game)
    if before is not None:
        played = played.filter(match_id__lt=before)
    return all_matches().filter(pk__in=played.values("match_id")[:limit]).order_by("-pk")


def store_matches(
    user: Any, *, game: str | None = None, before: int | None = None, limit: int
) -> QuerySet[Match]:
    """Newest first: the public ones, or for staff all."""
    matches = all_matches() if user.is_staff else all_matches().filter(public=True)
    if game:
        matches = matches.filter(game=game)
    if before is not None:
        matches = matches.filter(pk__lt=before)
    return matches.order_by("-pk")[:limit]


def results(match_ids: Iterable[UUID | str]) -> dict[str, list[Participant]]:
    """The players, by seat, of those of these matches that are finished and not void."""
    found = defaultdict(list)
    players = Participant.objects.filter(
        match__uuid__in=list(match_ids), match__status=Match.Status.FINISHED, match__voided=False
    )
    for player in players.select_related("match"):
        found[str(player.match.uuid)].append(player)
    return dict(found)
