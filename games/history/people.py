"""What history does when a person is renamed or erased."""

import secrets
from typing import Any

from django.db import transaction

from games.accounts.models import User
from games.history import ledger
from games.history.models import Career, Match, Participant, Rating, RatingLine
from games.tables import selectors as tables
from games.tables import staff

ERASED_NAME = "Former player"


def rename(*, user_id: int, name: str) -> None:
    Participant.objects.filter(user_id=user_id).exclude(name=name).update(name=name)


def erase(*, user_id: int) -> None:
    """Their seats stay, without a name or a link to them, so others' history is unchanged."""
    played = Participant.objects.filter(user_id=user_id)
    with transaction.atomic():
        matches = Match.objects.filter(participants__user_id=user_id)
        codes = {*matches.values_list("table_id", flat=True), *tables.codes_of(user_id)}
        staff.rename_person(user_id=user_id, name=ERASED_NAME, codes=sorted(codes))
        ledger.lock_all(matches.values_list("game", flat=True))
        alias = -1 - secrets.randbits(62)
        played.update(user=None, person=alias, name=ERASED_NAME)
        RatingLine.objects.filter(person=user_id).update(person=alias)
        Rating.objects.filter(user_id=user_id).delete()
        Career.objects.filter(user_id=user_id).delete()


def user_saved(*, instance: User, created: bool, update_fields: Any, **kwargs: Any) -> None:
    if not created and (update_fields is None or "display_name" in update_fields):
        rename(user_id=instance.pk, name=instance.display_name)


def user_deleted(*, instance: User, **kwargs: Any) -> None:
    erase(user_id=instance.pk)
