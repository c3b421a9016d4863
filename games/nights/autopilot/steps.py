"""What a night with a plan does next. All that it goes by is in the night's row and its tables.

A step is chosen again under the night's lock and stored with all that it does, so it happens once.
"""

from collections.abc import Callable
from datetime import datetime, timedelta

import msgspec
from django.db import transaction

from games.accounts.models import User
from games.nights import selectors, services
from games.nights.autopilot.state import RESTING, PlannedRound, plan_of
from games.nights.models import Night
from games.nights.running import rounds
from games.nights.running.locking import locked, publish
from games.web.problems import Problem

# A step that is later than this, because nobody came or the server was off, ends the night.
TOO_LATE = timedelta(hours=1)
# How long the next round waits for two people after a break.
PATIENCE = timedelta(minutes=15)

Step = Callable[[Night, datetime], None]


def advance(night: Night, now: datetime) -> None:
    """Takes every step that is due. While none is, it neither locks nor writes."""
    if due_step(night, now) is None:
        return
    with locked(night.code, even_if_ended=True) as current:
        taken = 0
        while step := due_step(current, now):
            step(current, now)
            taken += 1
        if taken:
            publish(current)


def due_step(night: Night, now: datetime) -> Step | None:
    is_busy = night.paused or night.chores
    if night.plan is None or night.ended_at or is_busy or night.plan_phase in RESTING:
        return None
    late = now - night.next_at if night.next_at and night.next_at <= now else None
    if late is not None and late > TOO_LATE:
        return _end
    in_play = selectors.playing_tables(night).exists()
    if night.plan_phase == "playing":
        return close_round if not in_play or late is not None else None
    if late is None:
        return None
    if in_play:
        return wait_for_matches
    if coming_round(night) is None:
        return _end
    if night.attendees.filter(status="present").count() >= 2:
        return start_round
    return _end if night.plan_phase == "break" and late > PATIENCE else None


def coming_round(night: Night) -> PlannedRound | None:
    plan = plan_of(night)
    return next(iter(plan.rounds[night.plan_step :]), None) if plan else None


def start_round(night: Night, now: datetime) -> None:
    """Seats whoever is present. A seating that a host has drafted is started in its place."""
    planned = coming_round(night)
    assert planned is not None
    if draft := selectors.draft_of(night):
        rounds.start_draft(night, draft, None)
    else:
        choices = msgspec.structs.asdict(planned)
        del choices["minutes"]
        try:
            with transaction.atomic():
                rounds.seat_round(night, None, **choices)
        except Problem as problem:
            if problem.code != "no_standings":
                raise
            # Every earlier match was void or abandoned, so there are no leaders for a final.
            choices["finalists"] = None
            rounds.seat_round(night, None, **choices)
    count_round(night, now)


def count_round(night: Night, now: datetime) -> None:
    """The plan's next round has just begun."""
    planned = coming_round(night)
    night.plan_step += planned is not None
    if night.plan_phase not in RESTING:
        wait_for_matches(night, now)
        if planned and planned.minutes:
            night.next_at = now + timedelta(minutes=planned.minutes)


def wait_for_matches(night: Night, now: datetime) -> None:
    night.plan_phase, night.next_at, night.plan_held = "playing", None, None


def close_round(night: Night, now: datetime, by: User | None = None) -> None:
    """Calls time on what is still being played. A break follows, or the podium."""
    if coming_round(night) is None:
        services.end(night, by)
    else:
        rounds.call_time(night, by)
        begin_break(night, now)


def begin_break(night: Night, now: datetime) -> None:
    night.plan_phase, night.plan_held = "break", None
    night.next_at = now + timedelta(seconds=night.plan["break_seconds"])


def _end(night: Night, now: datetime) -> None:
    services.end(night, None)
