"""Looks each second for nights that have a step to take, and hears what hosts do by hand."""

import logging
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q
from django.dispatch import receiver
from django.utils import timezone

from games.accounts.models import User
from games.nights import selectors, signals
from games.nights.autopilot import steps
from games.nights.models import Night, Round, RoundTable
from games.tables import interventions
from games.tables import selectors as table_selectors
from games.tables.models import Table
from games.tables.players import absence
from games.web import jobs
from games.web.database import is_outage

logger = logging.getLogger(__name__)

RETRY_AFTER_CRASH = timedelta(seconds=30)
_postponed: dict[str, datetime] = {}


@jobs.every(seconds=1)
def run_plans(now: datetime | None = None) -> None:
    """With nothing due this is one query."""
    moment = now or timezone.now()
    in_play = RoundTable.objects.filter(round__night=OuterRef("pk"), status="playing")
    round_is_over = Q(plan_phase="playing") & ~Exists(in_play)
    running = Night.objects.filter(ended_at=None, paused=False)
    for night in running.filter(Q(next_at__lte=moment) | round_is_over):
        if _postponed.get(night.code, moment) > moment:
            continue
        _postponed.pop(night.code, None)
        try:
            steps.advance(night, now or timezone.now())
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Postponing the next step of the night %s.", night.code)
            _postponed[night.code] = moment + RETRY_AFTER_CRASH


@jobs.every(seconds=5)
def replace_no_shows() -> None:
    """A clock hands a no-show's seat to a bot. In a round without one, this does."""
    unclocked = RoundTable.objects.filter(
        status="playing",
        round__turn_seconds=None,
        round__night__plan_phase="playing",
        round__night__paused=False,
    )
    for table in table_selectors.states(Table.objects.filter(code__in=unclocked.values("table"))):
        if table.to_act is not None and absence.is_absent(table, table.to_act):
            interventions.claim(code=table.code)


@receiver(signals.round_started)
def _count_a_hosts_round(*, night: Night, by: User | None, round: Round, **kwargs: Any) -> None:
    """It stands in for the plan's next, unless it is a side round beside matches in play."""
    if by and night.plan and not selectors.playing_tables(night).exclude(round=round).exists():
        steps.count_round(night, timezone.now())


@receiver(signals.reopened)
def _leave_to_the_host(*, night: Night, **kwargs: Any) -> None:
    """With no round left, the plan would end the night again at once."""
    if night.plan and steps.coming_round(night) is None:
        night.plan_phase = "off"
