from datetime import date, time
from itertools import islice

import pytest

from games.series import repeats


@pytest.mark.parametrize(
    ("repeat", "days"),
    [
        ("weekly", "2031-12-26 2032-01-02 2032-01-09"),
        ("fortnightly", "2031-12-21 2032-01-04 2032-01-18"),
        ("monthly", "2031-01-10 2031-02-14 2031-03-14 2031-04-11"),
        # A fifth Friday, a fourth that is the last, and a fourth that is not.
        ("monthly", "2031-01-31 2031-02-28 2031-03-28 2031-04-25 2031-05-30"),
        ("monthly", "2031-04-25 2031-05-30 2031-06-27"),
        ("monthly", "2031-01-24 2031-02-28 2031-03-28 2031-04-25 2031-05-23"),
    ],
)
def test_days(repeat, days):
    days = [date.fromisoformat(day) for day in days.split()]
    assert list(islice(repeats.days(days[0], repeat), len(days))) == days
    assert list(repeats.days(days[0], repeat, until=days[-1])) == days


@pytest.mark.parametrize(
    ("day", "clock", "zone", "expected"),
    [
        (date(2031, 3, 9), time(2, 30), "America/New_York", "2031-03-09 07:30"),
        (date(2031, 11, 2), time(1, 30), "America/New_York", "2031-11-02 05:30"),
        (date(2031, 4, 4), time(19), "Australia/Sydney", "2031-04-04 08:00"),
        (date(2031, 4, 11), time(19), "Australia/Sydney", "2031-04-11 09:00"),
    ],
)
def test_a_time_on_the_wall_clock(day, clock, zone, expected):
    assert f"{repeats.moment(day, clock, zone):%Y-%m-%d %H:%M}" == expected
