"""What history does when something happens elsewhere."""

import secrets
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils.translation import gettext as _

from games.accounts import signals as accounts
from games.accounts.models import User
from games.history import recording, selectors, services
from games.history.models import Career, Match, Participant, Rating, RatingLine, Unlisting
from games.history.stats import ledger, profiles, witnesses, worker
from games.history.wire import snapshots
from games.realtime import signals as realtime
from games.tables import signals as tables
from games.tables.commit.sql import Commit
from games.tables.decide.state import Change
from games.web import lanes


@receiver(realtime.starting)
def starting(**kwargs: Any) -> None:
    """An upgrade or a crash may have left matches to rate."""
    worker.wake()


@receiver(tables.match_started)
def match_started(*, change: Change, **kwargs: Any) -> None:
    recording.match_started(change=change)


@receiver(tables.match_ended)
def match_ended(*, change: Change, **kwargs: Any) -> None:
    recording.match_ended(change=change)


@receiver(tables.committed)
def committed(*, commits: list[Commit], **kwargs: Any) -> None:
    recording.seats_renamed(commits=commits)


@receiver(accounts.renamed)
def renamed(*, user: User, **kwargs: Any) -> None:
    Participant.objects.filter(user=user).update(name=user.display_name)


@receiver(accounts.exporting)
def exporting(*, user: User, **kwargs: Any) -> dict[str, Any]:
    matches = selectors.all_matches().filter(participants__user=user).order_by("pk")
    profile = profiles.profile(user)
    return msgspec.to_builtins(
        {
            "matches": [
                msgspec.to_builtins(snapshots.match_info(match, user))
                for match in lanes.paced(matches.iterator(50))
            ],
            "careers": profile.games,
            "on_leaderboards": profile.listed,
            "ratings": list(
                user.ratings.order_by("game", "season").values(
                    "game", "season", "points", "mu", "sigma", "matches", "wins", "provisional"
                )
            ),
        }
    )


@receiver(accounts.erasing)
def erasing(*, user: User, name: str, **kwargs: Any) -> None:
    """Their seats stay, without their name or a link to them, so others' history is unchanged."""
    matches = Match.objects.filter(participants__user=user)
    with transaction.atomic():
        ledger.lock_all(matches.values_list("game", flat=True))
        alias = -1 - secrets.randbits(62)
        witnesses.replace_person(user.pk, alias)
        Participant.objects.filter(user=user).update(user=None, person=alias, name=name)
        RatingLine.objects.filter(person=user.pk).update(person=alias)
        Rating.objects.filter(user=user).delete()
        Career.objects.filter(user=user).delete()
        Unlisting.objects.filter(user=user).delete()


@receiver(accounts.finding_shared_play)
def played_together(*, source: User, target: User, **kwargs: Any) -> bool:
    theirs = Participant.objects.filter(user=source).values("match_id")
    return Participant.objects.filter(user=target, match_id__in=theirs).exists()


@receiver(accounts.counting_belongings)
def counting_belongings(*, user: User, **kwargs: Any) -> dict[str, int]:
    return {_("Matches"): Participant.objects.filter(user=user).count()}


@receiver(accounts.merging)
def merging(*, source: User, target: User, **kwargs: Any) -> None:
    services.merge_people(source=source, target=target)


@receiver(accounts.listing_participants)
def listing_participants(**kwargs: Any) -> QuerySet[Any, Any]:
    return Participant.objects.exclude(user=None).order_by().values("user_id")
