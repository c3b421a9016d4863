"""Notes news for people, in the transaction of the news itself, and later hands it to devices."""

import logging
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.nights.models import Attendee, Night, SignUp
from games.notices.models import Delivery, Kind, Notice, Subscription
from games.notices.push import news, subscribers
from games.tables.decide.state import Change
from games.web.database import is_outage, plain_sql

logger = logging.getLogger(__name__)

# The time that a night's page has to lead its reader to the table, and a process to hear of it.
SETTLING = timedelta(seconds=2)
# Whoever is still at the table this long after its start has seen it start.
START_SEEN = timedelta(seconds=30)
REMINDER = timedelta(hours=1)
# How long news is worth telling.
LIFETIMES = {
    Kind.TURN: timedelta(days=3),
    Kind.START: timedelta(minutes=10),
    Kind.PLACE: timedelta(days=3),
    Kind.CANCELLED: timedelta(days=3),
}
MOST_RELEASED_AT_ONCE = 200


def note_changes(changes: Iterable[Change]) -> None:
    """Every move comes through here, so it asks the database only when it has news."""
    found = []
    for change in changes:
        before, table = change.before, change.table
        if table.status != "playing":
            continue
        started, to_act = table.match_id != before.match_id, news.person_to_act(table)
        told: list[tuple[Kind, int | None]] = []
        if started:
            told += [(Kind.START, holder) for holder in {seat.holder_id for seat in table.seats}]
        if started or to_act != news.person_to_act(before):
            told.append((Kind.TURN, to_act))
        found += [
            _notice(kind, table.code, user_id, table.changed_at + SETTLING)
            for kind, user_id in told
            if user_id is not None and subscribers.may_include(user_id)
        ]
    _save(found)


def note_place(night: Night, user_id: int) -> None:
    _save([_notice(Kind.PLACE, night.code, user_id, timezone.now())])


def note_cancelled(night: Night) -> None:
    signed_up = night.sign_ups.filter(missed=False, user__in=_subscribed())
    now, people = timezone.now(), signed_up.values_list("user", flat=True)
    _save([_notice(Kind.CANCELLED, night.code, user_id, now) for user_id in people])


def remind(now: datetime) -> None:
    """Tells those who have a place at a night that is near, unless they have just come in."""
    arrived = Attendee.objects.filter(
        night=OuterRef("night"), user=OuterRef("user"), checked_in_at__gt=now - REMINDER
    )
    told = Notice.objects.filter(
        kind=Kind.NIGHT, code=OuterRef("night__code"), user=OuterRef("user")
    )
    near = Night.objects.filter(
        starts_at__range=(now, now + REMINDER), began_at=None, ended_at=None
    )
    places = SignUp.objects.filter(
        ~Exists(arrived), ~Exists(told), night__in=near, has_place=True, user__in=_subscribed()
    )
    reminders = [
        Notice(user_id=user_id, kind=Kind.NIGHT, code=code, due_at=now, expires_at=starts_at)
        for user_id, code, starts_at in places.values_list(
            "user", "night__code", "night__starts_at"
        )
    ]
    Notice.objects.bulk_create(reminders, ignore_conflicts=True)


def remind_anew(night: Night) -> None:
    Notice.objects.filter(kind=Kind.NIGHT, code=night.code).delete()


def release(now: datetime) -> None:
    """Turns notices into deliveries. One for someone who is looking waits until they stop."""
    ripe = []
    for notice in Notice.objects.filter(due_at__lte=now).order_by("due_at"):
        assert notice.due_at is not None
        noted_at = notice.due_at - SETTLING
        if not news.is_looking(notice.kind, notice.code, notice.user_id, noted_at, now):
            ripe.append((notice, _deliveries(notice, now)))
        elif notice.kind == Kind.START and now > notice.due_at + START_SEEN:
            ripe.append((notice, []))
        if len(ripe) == MOST_RELEASED_AT_ONCE:
            break
    if ripe:
        with transaction.atomic():
            for notice, deliveries in sorted(ripe, key=lambda pair: pair[0].pk):
                # Another process may have been quicker, or the turn may have come round again.
                if Notice.objects.filter(pk=notice.pk, due_at=notice.due_at).update(due_at=None):
                    Delivery.objects.bulk_create(deliveries)


def merge(source_id: int, target_id: int) -> None:
    """Subscriptions need no moving, since they belong to devices."""
    theirs = Notice.objects.filter(user=target_id, kind=OuterRef("kind"), code=OuterRef("code"))
    Notice.objects.filter(Exists(theirs), user=source_id).delete()
    Notice.objects.filter(user=source_id).update(user=target_id)
    if Subscription.objects.filter(device__user=source_id).exists():
        subscribers.add(target_id)


def _notice(kind: Kind, code: str, user_id: int, due_at: datetime) -> Notice:
    expires_at = due_at + LIFETIMES[kind]
    return Notice(user_id=user_id, kind=kind, code=code, due_at=due_at, expires_at=expires_at)


def _save(notices: Sequence[Notice]) -> None:
    plain_sql.insert(notices, unique=("user", "kind", "code"), update=("due_at", "expires_at"))


def _subscribed() -> QuerySet[Subscription, Any]:
    return Subscription.objects.values("device__user")


def _deliveries(notice: Notice, now: datetime) -> list[Delivery]:
    if notice.expires_at <= now:
        return []
    devices = Subscription.objects.filter(device__user=notice.user_id)
    try:
        about = partial(news.about, notice.kind, notice.code, notice.user_id)
        wanting = [subscription for subscription in devices if about(subscription.kinds)]
    except Exception as error:
        if is_outage(error):
            raise
        # A table that its game cannot read must not hold up everyone's news.
        logger.exception("The notice %s cannot be written.", notice)
        return []
    return [
        Delivery(
            subscription=subscription,
            event=notice.kind,
            code=notice.code,
            due_at=now,
            expires_at=notice.expires_at,
        )
        for subscription in wanting
    ]
