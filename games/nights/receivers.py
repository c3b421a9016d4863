"""What nights do when something happens elsewhere."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from games.accounts import signals as accounts
from games.accounts.models import Device, User
from games.history import signals as history
from games.history.models import Match
from games.nights import selectors
from games.nights.autopilot import job  # noqa: F401
from games.nights.models import Act, Adjustment, Attendee, Night, PlaceRequest, Reseating, SignUp
from games.nights.running import attendance, merging, results, returning, sign_ups
from games.nights.running.locking import changing, finish_chores, live_topic, locked, tell_followers
from games.nights.wire import exports
from games.realtime import runtime
from games.tables import signals as tables
from games.tables.commit.sql import Commit
from games.tables.decide.state import Change, TableState
from games.web import jobs
from games.web import signals as web

SLOTS = {"lobby": "nights/lobby_banner.html", "table_head": "nights/table_head.html"}


@receiver(web.filling_slot)
def _fill(*, slot: str, **kwargs: Any) -> str | None:
    return SLOTS.get(slot)


@receiver(tables.finding_code)
def _find(*, code: str, **kwargs: Any) -> str | None:
    return selectors.path_for_code(code)


@receiver(tables.committed)
def _follow_tables(*, commits: list[Commit], **kwargs: Any) -> None:
    for night in {commit.change.table.night for commit in commits}:
        if night:
            runtime.refresh(live_topic(night))


@receiver(tables.reseated)
def _raise_revision(*, change: Change, **kwargs: Any) -> None:
    night = change.table.night
    if night and _as_shown(change.table) != _as_shown(change.before):
        Reseating.objects.create(night=night)
        tell_followers(night)


@receiver(history.voiding)
def _follow_voiding(*, match: Match, **kwargs: Any) -> None:
    if match.night:
        # Afterwards, since acts lock the night first and history second.
        transaction.on_commit(partial(_touch, match.night))


@receiver(tables.match_ended)
def _score(*, change: Change, **kwargs: Any) -> None:
    if change.table.night:
        results.settle(change.table)


@receiver(accounts.locking)
def _lock(*, users: list[User], **kwargs: Any) -> None:
    """Before their tables are, since every act of a night locks the night first."""
    known = {code for user in users for code in selectors.codes_known_to(user.pk)}
    open_nights = Night.objects.filter(code__in=known, ended_at=None).order_by("code")
    list(open_nights.select_for_update(no_key=True).values_list("pk"))


@receiver(accounts.renamed)
def _rename(*, user: User, **kwargs: Any) -> None:
    for attendee in _attendances(user).filter(Q(night__ended_at=None) | ~Q(former_name="")):
        with changing(attendee.night.code, even_if_ended=True) as night:
            name = attendee.name if attendee.former_name else user.display_name
            attendance.set_name(night, attendee, name)
    # A night that has ended keeps their name, but shows their avatar of today.
    _show_past_nights_anew(user)


@receiver(accounts.erasing)
def _erase(*, user: User, name: str, **kwargs: Any) -> None:
    open_nights = Night.objects.filter(code__in=selectors.codes_known_to(user.pk), ended_at=None)
    for code in sorted(open_nights.values_list("code", flat=True)):
        with changing(code, even_if_ended=True) as night:
            if attendee := night.attendees.filter(user=user).first():
                attendance.depart(night, attendee, "removed")
                attendance.set_name(night, attendee, name)
            sign_ups.drop(night, user.pk)
    attendance.set_past_names(user, name)
    SignUp.objects.filter(user=user).delete()
    _show_past_nights_anew(user)
    _attendances(user).update(family="", former_name="")
    Act.objects.filter(player__user=user).update(note="")
    Adjustment.objects.filter(attendee__user=user).update(reason="")
    PlaceRequest.objects.filter(user=user).delete()


@receiver(accounts.barred)
def _bar(*, user: User, **kwargs: Any) -> None:
    open_nights = selectors.nights_of(user.pk).filter(ended_at=None)
    for code in sorted(open_nights.values_list("code", flat=True)):
        with locked(code, even_if_ended=True) as night:
            attendance.release(night, user)


@receiver(accounts.merging)
def _merge(*, source: User, target: User, **kwargs: Any) -> None:
    merging.merge(source=source, target=target)


@receiver(accounts.counting_belongings)
def _count(*, user: User, **kwargs: Any) -> dict[str, int]:
    return {_("Nights"): selectors.nights_of(user.pk).count()}


@receiver(post_save, sender=Device)
def _follow_sign_in(*, instance: Device, created: bool, raw: bool, **kwargs: Any) -> None:
    if created and not raw:
        here = Attendee.objects.filter(user_id=instance.user_id, status__in=Attendee.STAYING)
        for code in here.filter(night__ended_at=None).values_list("night__code", flat=True):
            take_up = partial(attendance.take_up_phone, code=code, user_id=instance.user_id)
            transaction.on_commit(take_up)


@jobs.every(seconds=2)
def give_away_unused_places() -> None:
    sign_ups.give_away_unused_places()


@jobs.every(seconds=2)
def finish_interrupted_acts() -> None:
    for code in list(Night.objects.filter(chores__isnull=False).values_list("code", flat=True)):
        finish_chores(code)


@jobs.every(seconds=30)
def drop_old_place_requests() -> None:
    returning.drop_old_requests()


@receiver(accounts.exporting)
def _export(*, user: User, **kwargs: Any) -> dict[str, Any]:
    return exports.personal_data(user)


@receiver(accounts.listing_participants)
def _attendees(**kwargs: Any) -> QuerySet[Any, Any]:
    return Attendee.objects.values("user_id")


@receiver(accounts.listing_participants)
def _hosts(**kwargs: Any) -> QuerySet[Any, Any]:
    return Act.objects.exclude(by=None).values("by_id")


@receiver(accounts.listing_participants)
def _signed_up(**kwargs: Any) -> QuerySet[Any, Any]:
    return SignUp.objects.values("user_id")


def _as_shown(table: TableState) -> object:
    """All that a night's snapshot takes from a table, but for what changes with its status."""
    seats = [(s.name, s.user_id, s.holder_id, s.bot_level, s.left, s.stand_in) for s in table.seats]
    return table.status, seats


def _touch(code: str) -> None:
    Night.objects.filter(code=code).update(revision=F("revision") + 1)
    tell_followers(code)


def _show_past_nights_anew(user: User) -> None:
    """A regular has hundreds, so none is locked, and their readers hear at the next heartbeat."""
    ended = _attendances(user).exclude(night__ended_at=None).values_list("night__code", flat=True)
    Reseating.objects.bulk_create(Reseating(night=code) for code in ended)


def _attendances(user: User) -> QuerySet[Attendee]:
    return Attendee.objects.filter(user=user).select_related("night")
