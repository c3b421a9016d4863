"""A clock that a test winds on, and a series as a test drives it through the API."""

from datetime import datetime, timedelta

from games.nights.autopilot.job import run_plans
from games.series.services import keep_schedule
from tests.support.nights import Evening
from tests.support.players import ok


class Clock:
    """Stands in for `django.utils.timezone.now` in this process."""

    def __init__(self, monkeypatch, start):
        self.now = datetime.fromisoformat(start)
        monkeypatch.setattr("django.utils.timezone.now", lambda: self.now)

    def go_to(self, moment):
        """The server's jobs then run, each twice, as they do with two processes."""
        self.now = datetime.fromisoformat(moment) if isinstance(moment, str) else moment
        for _ in range(2):
            run_plans(self.now)
            keep_schedule(self.now)

    def wait(self, **length):
        self.go_to(self.now + timedelta(**length))


class Season:
    def __init__(self, owner, new_guest, **body):
        self.owner, self.new_guest = owner, new_guest
        body = {"name": "Fright Friday", "repeat": "weekly", **body}
        self.code = ok(owner.post("series/", **body), 201)["code"]

    def get(self, route=""):
        return ok(self.owner.get(f"series/{self.code}/{route}"))

    def edit(self, **body):
        return ok(self.owner.post(f"series/{self.code}/edit/", **body))

    def schedule(self, field=None):
        rows = [n for n in ok(self.owner.get("schedule/"))["results"] if n["series"] == self.code]
        return [row[field] for row in rows] if field else rows

    def night(self, index=0):
        night = Evening.__new__(Evening)
        night.host, night.new_guest, night.people = self.owner, self.new_guest, {}
        night.code = self.schedule("code")[index]
        return night

    def standings(self, *fields):
        rows = self.get("standings/")["results"]
        return [tuple(row[field] for field in fields) for row in rows] if fields else rows
