"""Which season a day belongs to."""

import re
from dataclasses import dataclass
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from games.history.models import Season
from games.store.selectors import current_store

ALL_TIME = "all"
_QUARTER = re.compile(r"(\d{4})-q([1-4])")


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    # Latest first.
    seasons: list[Season]

    @classmethod
    def load(cls) -> "Calendar":
        return cls(ZoneInfo(current_store().time_zone), list(Season.objects.all()))

    @property
    def current(self) -> str:
        return self.key_at(timezone.now())

    def key_at(self, moment: datetime) -> str:
        day = moment.astimezone(self.zone).date()
        for season in self.seasons:
            if season.starts_on <= day:
                return season.key
        return f"{day.year}-q{(day.month + 2) // 3}"

    def name(self, key: str) -> str:
        if key == ALL_TIME:
            return _("All time")
        if quarter := _QUARTER.fullmatch(key):
            return _("Quarter %(quarter)s, %(year)s") % {"year": quarter[1], "quarter": quarter[2]}
        return next((season.name for season in self.seasons if season.key == key), key)


def first_day(key: str) -> date:
    if quarter := _QUARTER.fullmatch(key):
        return date(int(quarter[1]), int(quarter[2]) * 3 - 2, 1)
    return date.fromisoformat(key)
