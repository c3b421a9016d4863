"""Keeps a night's `next_at` true to whatever else was done to the night. It makes no query."""

from datetime import datetime, timedelta

from django.utils import timezone

from games.nights.autopilot.state import RESTING
from games.nights.models import Night


def follow(night: Night, now: datetime | None = None) -> None:
    """Called before each save of a night."""
    now = now or timezone.now()
    if night.plan is None:
        night.plan_phase, night.plan_step = "waiting", 0
    if night.plan is None or night.ended_at or night.plan_phase in RESTING:
        night.next_at = night.plan_held = None
    elif night.paused:
        if night.next_at and night.plan_phase != "waiting":
            night.plan_held = max(night.next_at - now, timedelta())
        night.next_at = None
    elif night.plan_held is not None:
        night.next_at, night.plan_held = now + night.plan_held, None
    elif night.plan_phase == "waiting":
        night.next_at = _first_round_at(night, now)
    elif night.plan_phase == "break":
        night.next_at = night.next_at or now


def _first_round_at(night: Night, now: datetime) -> datetime:
    if night.pk is None or night.starts_at > now:
        return night.starts_at
    if night.next_at is None:
        # A host has just resumed, reopened or planned it, so it has not been missed.
        return now
    return night.next_at if night.starts_at <= night.next_at <= now else night.starts_at
