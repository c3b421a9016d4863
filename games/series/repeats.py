"""On which days a series meets. Plain Python."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from dateutil import rrule

LAST = -1


def week_of_month(day: date) -> int:
    """1 to 4, or LAST. A fourth Friday that is also the month's last counts as the last."""
    return LAST if (day + timedelta(weeks=1)).month != day.month else (day.day + 6) // 7


def days(first: date, repeat: str, until: date | None = None) -> Iterator[date]:
    if repeat == "monthly":
        weekday = rrule.weekdays[first.weekday()](week_of_month(first))
        rule = rrule.rrule(rrule.MONTHLY, dtstart=first, until=until, byweekday=weekday)
    else:
        weeks = 2 if repeat == "fortnightly" else 1
        rule = rrule.rrule(rrule.WEEKLY, dtstart=first, until=until, interval=weeks)
    return (midnight.date() for midnight in rule)


def moment(day: date, clock: time, zone: str) -> datetime:
    """A time that the clocks skip comes that much later; one that they repeat, the first time."""
    return datetime.combine(day, clock, ZoneInfo(zone)).astimezone(UTC)
