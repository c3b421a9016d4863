"""How a host steers a night that runs itself. Pausing the night pauses its plan too."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.nights import selectors, services
from games.nights.autopilot import steps
from games.nights.autopilot.state import RESTING
from games.nights.models import Night
from games.nights.running import audit
from games.nights.running.locking import hosting
from games.web.problems import Problem

ADDED_MINUTES = 5


def add_time(*, code: str, by: User, minutes: float = ADDED_MINUTES) -> None:
    """To the round or the break. Before the first round, the start is put off."""
    now, extra = timezone.now(), timedelta(minutes=minutes)
    with hosting(code, by) as night:
        _require_running(night)
        if night.plan_phase == "waiting":
            later = max(night.starts_at, now) + extra
            services.edit(night, by, starts_at=later, doors_open_at=night.doors_open_at)
        elif night.plan_held is not None:
            night.plan_held += extra
        elif night.next_at:
            night.next_at = max(night.next_at, now) + extra
        else:
            raise Problem("no_countdown", _("This round has no time limit to add to."))
        audit.record(night, by, "added_time", note=f"{minutes:g}")


def skip_ahead(*, code: str, by: User, step: int | None = None, phase: str | None = None) -> None:
    """`step` and `phase` are what the host saw, so that a second tap does not skip again."""
    now = timezone.now()
    with hosting(code, by) as night:
        _require_running(night)
        if step not in (None, night.plan_step) or phase not in (None, night.plan_phase):
            raise Problem("stale_step", _("The night has moved on already. Look again."))
        audit.record(night, by, "skipped")
        in_play = night.plan_phase == "playing" or selectors.playing_tables(night).exists()
        if in_play or steps.coming_round(night) is None:
            steps.close_round(night, now, by)
        else:
            steps.start_round(night, now)


def take_over(*, code: str, by: User) -> None:
    """Matches in play go on, with no time limit."""
    with hosting(code, by) as night:
        _require_plan(night)
        if night.plan_phase not in RESTING:
            night.plan_phase = "off"
            audit.record(night, by, "took_over")


def hand_back(*, code: str, by: User) -> None:
    """The plan goes on after the rounds that the host has run."""
    now = timezone.now()
    with hosting(code, by) as night:
        _require_plan(night)
        if night.plan_phase not in RESTING:
            return
        if selectors.playing_tables(night).exists():
            steps.wait_for_matches(night, now)
        elif night.plan_step:
            steps.begin_break(night, now)
        else:
            night.plan_phase = "waiting"
        audit.record(night, by, "handed_back")


def _require_plan(night: Night) -> None:
    if night.plan is None:
        raise Problem("no_plan", _("This night has no plan."))


def _require_running(night: Night) -> None:
    _require_plan(night)
    if night.plan_phase in RESTING:
        raise Problem("taken_over", _("A host has taken over. Hand the night back first."))
