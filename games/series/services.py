"""Making and changing a series, and keeping its next nights in the schedule.

A series is locked before any of its nights.
"""

import copy
import logging
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.access import roles
from games.accounts.models import User
from games.nights import selectors as night_selectors
from games.nights import services as nights
from games.nights.autopilot.steps import TOO_LATE
from games.nights.models import Night
from games.nights.running.locking import locked, publish
from games.series import repeats, selectors
from games.series.models import Occurrence, Series
from games.store.selectors import current_store
from games.tables import selectors as tables
from games.web import codes, limits, problems
from games.web.database import is_outage
from games.web.problems import Problem

logger = logging.getLogger(__name__)

NIGHTS_AHEAD = 8
MOST_RUNNING_SERIES = 20
DOORS_BEFORE = timedelta(hours=1)
# What a series hands down to its nights.
INHERITED = ("name", "capacity", "where", "plan")


@transaction.atomic
def create_series(*, by: User, starts_at: datetime, **settings: Any) -> Series:
    require_staff(by)
    if limits.reached(selectors.running_series().count(), MOST_RUNNING_SERIES):
        detail = _("At most %(count)d series can run at once. Give one a last day first.")
        raise Problem("too_many_series", detail % {"count": MOST_RUNNING_SERIES})
    series = Series(code=_free_code(), time_zone=current_store().time_zone, **settings)
    _anchor(series, starts_at)
    series.save()
    now = timezone.now()
    # An owner who sets it up at five past seven means tonight too.
    _fill(series, by, now, after=now - TOO_LATE)
    if not series.occurrences.exists():
        raise problems.invalid("until", _("No night of the series would come before this day."))
    return series


@transaction.atomic
def edit_series(
    *, code: str, by: User, starts_at: datetime | None = None, **settings: Any
) -> Series:
    """The nights repeat from `starts_at` on. Those that have begun are left as they are."""
    require_staff(by)
    series = _lock(code)
    before = copy.copy(series)
    series.time_zone = current_store().time_zone
    for field, value in settings.items():
        setattr(series, field, value)
    if starts_at:
        _anchor(series, starts_at)
    _apply(series, before, by, timezone.now())
    return series


def keep_schedule(now: datetime | None = None) -> None:
    """Adds nights as others pass, and follows the store to another time zone."""
    now, zone = now or timezone.now(), current_store().time_zone
    for series in selectors.running_series(now):
        short = _nights_ahead(series, now) < NIGHTS_AHEAD and any(_free_days(series, now))
        if not short and series.time_zone == zone:
            continue
        try:
            with transaction.atomic():
                current = _lock(series.code)
                before = copy.copy(current)
                current.time_zone = zone
                _apply(current, before, None, now)
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Cannot schedule the nights of the series %s.", series.code)


def require_staff(user: Any) -> None:
    roles.require_host(user)
    if roles.rank(user) < roles.STAFF:
        raise problems.not_staff()


def _lock(code: str) -> Series:
    return Series.objects.select_for_update(no_key=True).get(code=code)


def _free_code() -> str:
    """The lobby takes every kind of code in one box."""
    finders = (tables.get_table, night_selectors.get_night, selectors.get_series)
    while True:
        code = codes.new_code()
        if not any(find(code) for find in finders):
            return code


def _anchor(series: Series, starts_at: datetime) -> None:
    local = starts_at.astimezone(ZoneInfo(series.time_zone))
    series.first_day, series.time = local.date(), local.time().replace(fold=0)


def _apply(series: Series, before: Series, by: User | None, now: datetime) -> None:
    series.save()
    timing = ("first_day", "time", "time_zone", "repeat", "until")
    if any(getattr(series, field) != getattr(before, field) for field in timing + INHERITED):
        _revise_nights(series, before, by, now)
    _fill(series, by, now, after=now)


def _revise_nights(series: Series, before: Series, by: User | None, now: datetime) -> None:
    to_come = selectors.upcoming(now).filter(began_at=None, starts_at__gt=now)
    own = list(series.occurrences.filter(night__in=to_come).select_related("night"))
    for each, day in zip(own, list(_new_days(series, before, own, now)), strict=True):
        with locked(each.night.code, even_if_ended=True) as night:
            if night.began_at or (night.ended_at and not night.cancelled):
                continue
            if day:
                nights.edit(night, by, **_changes(night, series, before, each.day, day))
                Occurrence.objects.filter(pk=each.pk).update(day=day)
            elif not night.cancelled:
                nights.cancel(night, by, reason=_("The series ends before this night."))
                each.delete()
            publish(night)


def _new_days(
    series: Series, before: Series, own: list[Occurrence], now: datetime
) -> Iterator[date | None]:
    """A night keeps its day if the series still meets then. Others take the free days in order."""
    last = max((each.day for each in own), default=series.first_day)
    meets = set(repeats.days(series.first_day, series.repeat, min(last, series.until or last)))
    free = _free_days(series, now)
    for each in own:
        # A host may have put a night off beyond its own day, but a change puts none in the past.
        was_past, is_past = (version.start_on(each.day) <= now for version in (before, series))
        if each.day in meets and (was_past or not is_past):
            yield each.day
        elif each.night.cancelled and series.until and each.day > series.until:
            yield None
        else:
            yield next(free, None)


def _changes(night: Night, series: Series, before: Series, was: date, day: date) -> dict[str, Any]:
    """Whatever a host has set for this one night stays."""
    changes = {
        field: getattr(series, field)
        for field in INHERITED
        if getattr(night, field) == getattr(before, field)
    }
    if night.starts_at == before.start_on(was):
        changes["starts_at"] = series.start_on(day)
    return changes


def _fill(series: Series, by: User | None, now: datetime, *, after: datetime) -> None:
    missing = max(NIGHTS_AHEAD - _nights_ahead(series, now), 0)
    for day in list(islice(_free_days(series, after), missing)):
        series.occurrences.create(day=day, night=_night_on(series, day, by))


def _night_on(series: Series, day: date, by: User | None) -> Night:
    """One that was cancelled because the series ended earlier comes back, with its sign-ups."""
    starts_at = series.start_on(day)
    inherited = {field: getattr(series, field) for field in INHERITED}
    dropped = Night.objects.filter(series=series.code, cancelled=True, starts_at=starts_at)
    if night := dropped.exclude(pk__in=series.occurrences.values("night")).first():
        nights.reopen_night(code=night.code, by=by)
        nights.edit_night(code=night.code, by=by, **inherited)
        return night
    doors = starts_at - DOORS_BEFORE
    return nights.create_night(
        by=by, starts_at=starts_at, doors_open_at=doors, series=series.code, **inherited
    )


def _nights_ahead(series: Series, now: datetime) -> int:
    return series.occurrences.filter(night__in=selectors.upcoming(now)).count()


def _days(series: Series, after: datetime) -> Iterator[date]:
    days = repeats.days(series.first_day, series.repeat, series.until)
    return (day for day in days if series.start_on(day) > after)


def _free_days(series: Series, after: datetime) -> Iterator[date]:
    taken = set(series.occurrences.values_list("day", flat=True))
    return (day for day in _days(series, after) if day not in taken)
