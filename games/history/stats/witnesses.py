"""Stores who is still provisional. Writers hold the game's ledger.

All of it is kept by match number, like the ratings, so both can start again from any match.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import Count

from games.history.models import Participant, Rating, RatingLine, Witness
from games.history.stats import safeguards
from games.history.stats.seasons import ALL_TIME


def find(
    game: str,
    teams: Mapping[int, Mapping[int, int | None]],
    latest: Mapping[int, RatingLine],
    lines: Sequence[RatingLine],
    *,
    after: int,
    through: int,
) -> set[int]:
    """Finds this range's witnesses afresh, and gives the people whose witnesses may have changed.

    `teams` has each rated match's people by its number, and `latest` their lines before the range.
    `lines` are the range's own, not yet saved; their `always_with` is filled in.
    """
    stale = Witness.objects.filter(game=game, number__gt=after, number__lte=through)
    changed = set(stale.values_list("person", flat=True))
    stale.delete()

    known = _acquaintance(game, latest, after=after)
    line_of = {(line.number, line.person): line for line in lines}
    found = []
    for number, people in teams.items():
        for person, opponent in known.meet(people):
            found.append(Witness(game=game, person=person, opponent=opponent, number=number))
        for person in people:
            line_of[number, person].always_with = list(known.always_with[person].items()) or None
    Witness.objects.bulk_create(found)
    return changed | {witness.person for witness in found}


def publish(game: str, people: Collection[int | None]) -> None:
    user_ids = [person for person in people if person and person > 0]
    counted = Witness.objects.filter(game=game, person__in=user_ids).values("person")
    enough = counted.annotate(n=Count("opponent", distinct=True)).filter(
        n__gte=safeguards.WITNESSES_NEEDED
    )
    known = set(enough.values_list("person", flat=True))
    for provisional, theirs in ((False, known), (True, set(user_ids) - known)):
        ratings = Rating.objects.filter(game=game, user_id__in=theirs)
        ratings.exclude(provisional=provisional).update(provisional=provisional)


def replace_person(user_id: int, alias: int) -> None:
    """For an erasure. Call it while their seats still lead to them."""
    Witness.objects.filter(person=user_id).update(person=alias)
    Witness.objects.filter(opponent=user_id).update(opponent=alias)
    seats = Participant.objects.filter(user_id=user_id).order_by()
    for game in seats.values_list("match__game", flat=True).distinct():
        numbers = seats.filter(match__game=game).values("match__number")
        shared = RatingLine.objects.filter(game=game, season=ALL_TIME, number__in=numbers)
        # Most lines repeat the one before, and `bulk_update` would hold the lock for far longer.
        alike = defaultdict(list)
        for pk, pairs in shared.filter(always_with__isnull=False).values_list("pk", "always_with"):
            if any(who == user_id for who, _faced in pairs or ()):
                alike[tuple(map(tuple, pairs or ()))].append(pk)
        for named, ids in alike.items():
            renamed = [[alias if who == user_id else who, faced] for who, faced in named]
            RatingLine.objects.filter(pk__in=ids).update(always_with=renamed)


def _acquaintance(
    game: str, latest: Mapping[int, RatingLine], *, after: int
) -> safeguards.Acquaintance:
    known = safeguards.Acquaintance({p: dict(line.always_with or ()) for p, line in latest.items()})
    people = set(latest).union(*known.always_with.values())
    earlier = Witness.objects.filter(game=game, person__in=people)
    for person, opponent, number in earlier.values_list("person", "opponent", "number"):
        if number <= after:
            known.witnesses[person].add(opponent)
    return known
