"""What becomes of a person's seats when their account changes."""

from typing import Any

from django.db.models import QuerySet

from games.accounts.models import User
from games.tables import selectors, services, staff
from games.tables.models import Place, Table


def follow_rename(*, user: User, **kwargs: Any) -> None:
    staff.rename_person(user_id=user.pk, name=user.display_name)


def erase(*, user: User, name: str, **kwargs: Any) -> None:
    # Closed tables and leavers' seats keep a name but no place. Erasing is rare, so it scans.
    named = Table.objects.filter(state__contains=f'"user_id":{user.pk},').order_by("code")
    staff.rename_person(
        user_id=user.pk, name=name, codes=list(named.values_list("code", flat=True))
    )
    for code in selectors.codes_of(user.pk):
        services.remove_person(code=code, user_id=user.pk)


def seated_now(**kwargs: Any) -> QuerySet[Place, Any]:
    return Place.objects.values("user_id")
