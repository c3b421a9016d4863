"""What hosts do with a night as a whole."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone

from games.accounts.access import roles
from games.accounts.models import User
from games.nights import selectors
from games.nights.models import NIGHT_NAME_LENGTH, Night
from games.nights.running import audit, rounds
from games.nights.running.locking import hosting
from games.tables import interventions
from games.tables import selectors as tables
from games.web import codes
from games.web.text import clean_text


def create_night(
    *, by: User, name: str, starts_at: datetime | None = None, listed: bool = True
) -> Night:
    roles.require_host(by)
    fields = {
        "name": clean_text(name, max_length=NIGHT_NAME_LENGTH),
        "starts_at": starts_at or timezone.now(),
        "listed": listed,
    }
    with transaction.atomic():
        # The lobby takes both kinds of code in one box.
        while tables.get_table(code := codes.new_code()) or selectors.get_night(code):
            continue
        night = Night.objects.create(code=code, **fields)
        audit.record(night, by, "created")
    return night


def edit_night(
    *,
    code: str,
    by: User,
    name: str | None = None,
    starts_at: datetime | None = None,
    listed: bool | None = None,
) -> None:
    with hosting(code, by, even_if_ended=True) as night:
        night.name = clean_text(name or night.name, max_length=NIGHT_NAME_LENGTH)
        night.starts_at = starts_at or night.starts_at
        night.listed = night.listed if listed is None else listed
        audit.record(night, by, "edited")


def pause_clocks(*, code: str, by: User) -> None:
    _set_paused(code, by, paused=True)


def resume_clocks(*, code: str, by: User) -> None:
    _set_paused(code, by, paused=False)


def end_night(*, code: str, by: User) -> None:
    """Calls time on what is being played, and shows the podium."""
    with hosting(code, by, even_if_ended=True) as night:
        if night.ended_at is None:
            if draft := selectors.draft_of(night):
                rounds.discard(night, draft, by)
            rounds.call_time(night, by)
            night.ended_at, night.paused = timezone.now(), False
            audit.record(night, by, "ended")


def reopen_night(*, code: str, by: User) -> None:
    with hosting(code, by, even_if_ended=True) as night:
        if night.ended_at:
            night.ended_at = None
            audit.record(night, by, "reopened")


def _set_paused(code: str, by: User, *, paused: bool) -> None:
    with hosting(code, by) as night:
        if night.paused != paused:
            night.paused = paused
            for table in selectors.playing_tables(night):
                interventions.set_paused(code=table.code, paused=paused)
            audit.record(night, by, "paused" if paused else "resumed")
