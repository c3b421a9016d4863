"""History's part when a person is renamed, exported or erased."""

import secrets
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet

from games.accounts.models import User
from games.history import ledger, profiles, selectors, shapes
from games.history.models import Career, Match, Participant, Rating, RatingLine


def renamed(*, user: User, **kwargs: Any) -> None:
    Participant.objects.filter(user=user).update(name=user.display_name)


def exporting(*, user: User, **kwargs: Any) -> dict[str, Any]:
    matches = selectors.all_matches().filter(participants__user=user).order_by("pk")
    return msgspec.to_builtins(
        {
            "matches": [shapes.match_info(match, user) for match in matches.iterator(500)],
            "careers": profiles.profile(user).games,
            "ratings": list(
                user.ratings.order_by("game", "season").values(
                    "game", "season", "points", "mu", "sigma", "matches", "wins"
                )
            ),
        }
    )


def erasing(*, user: User, name: str, **kwargs: Any) -> None:
    """Their seats stay, without their name or a link to them, so others' history is unchanged."""
    matches = Match.objects.filter(participants__user=user)
    with transaction.atomic():
        ledger.lock_all(matches.values_list("game", flat=True))
        alias = -1 - secrets.randbits(62)
        Participant.objects.filter(user=user).update(user=None, person=alias, name=name)
        RatingLine.objects.filter(person=user.pk).update(person=alias)
        Rating.objects.filter(user=user).delete()
        Career.objects.filter(user=user).delete()


def listing_participants(**kwargs: Any) -> QuerySet[Any, Any]:
    return Participant.objects.exclude(user=None).order_by().values("user_id")
