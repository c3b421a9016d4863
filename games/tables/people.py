"""What becomes of a person's seats when their account changes."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from msgspec.structs import replace

from games.accounts.models import User
from games.engine import registry
from games.tables import selectors, services, staff
from games.tables.models import Place, Table
from games.tables.state import decode_shell


def follow_rename(*, user: User, **kwargs: Any) -> None:
    staff.rename_person(user_id=user.pk, name=user.display_name)


def erase(*, user: User, name: str, **kwargs: Any) -> None:
    for code in sorted(selectors.codes_of(user.pk)):
        services.remove_person(code=code, user_id=user.pk)
    # Closed tables and leavers' seats keep a name but no place. Erasing is rare, so it scans.
    named = Table.objects.filter(state__contains=f'"user_id":{user.pk},').order_by("code")
    for row in named.select_for_update(no_key=True):
        table = decode_shell(row.state)
        theirs = [number for number, seat in enumerate(table.seats) if seat.user_id == user.pk]
        if table.status != "closed" and table.slug in registry.slugs():
            for number in theirs:
                staff.rename_seat(code=row.code, seat=number, name=name)
        else:
            # Nobody can be playing here, and the game may no longer be able to read the table.
            seats = [replace(s, name=name) if n in theirs else s for n, s in enumerate(table.seats)]
            row.state = msgspec.json.encode(replace(table, seats=tuple(seats))).decode()
            row.save(update_fields=["state"])


def seated_now(**kwargs: Any) -> QuerySet[Place, Any]:
    return Place.objects.values("user_id")
