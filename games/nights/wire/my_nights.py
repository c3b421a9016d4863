"""One person's list of nights."""

from typing import Any

import msgspec
from django.db.models import Count, OuterRef, QuerySet

from games.nights import selectors
from games.nights.models import Attendee, Night, SignUp
from games.nights.wire.places import NightSignUp
from games.nights.wire.shapes import NightSummary, Presence
from games.nights.wire.snapshots import summary


class MyNight(NightSummary):
    """`attendance` is null until they check in."""

    sign_up: NightSignUp | None
    attendance: Presence | None


def my_nights(user_id: int) -> QuerySet[Night]:
    """With what `my_night` needs, in one query."""
    mine = {"night": OuterRef("pk"), "user_id": user_id}
    own = SignUp.objects.filter(**mine, missed=False)
    queue = SignUp.objects.filter(night=OuterRef("pk"), has_place=False, missed=False)
    ahead = queue.filter(pk__lte=OuterRef("own_row")).order_by().values("night")
    return selectors.nights_of(user_id).annotate(
        own_row=own.values("pk"),
        has_place=own.values("has_place"),
        moved_up_at=own.values("moved_up_at"),
        position=ahead.annotate(count=Count("pk")).values("count"),
        attendance=Attendee.objects.filter(**mine).values("status"),
    )


def my_night(night: Any) -> MyNight:
    sign_up = None
    if night.has_place:
        sign_up = NightSignUp("in", None, night.moved_up_at is not None)
    elif night.own_row:
        sign_up = NightSignUp("waiting", night.position, False)
    fields = msgspec.structs.asdict(summary(night))
    return MyNight(**fields, sign_up=sign_up, attendance=night.attendance)
