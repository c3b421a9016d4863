"""Acts on one night take turns.

Within an act, change tables before attendees: the end of a match takes its locks in that order.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction
from django.utils.translation import gettext as _

from games.accounts.access import roles
from games.accounts.models import User
from games.nights.autopilot import timing
from games.nights.models import Night
from games.realtime import runtime
from games.web.problems import Problem


def night_topic(night: str) -> str:
    """The feed of those who follow a night."""
    return f"night:{night}"


@contextmanager
def locked(code: str, *, even_if_ended: bool = False) -> Iterator[Night]:
    """One transaction, for an act that may turn out to change nothing. If it does, `publish`."""
    with transaction.atomic():
        night = Night.objects.select_for_update(no_key=True).get(code=code)
        if night.ended_at and not even_if_ended:
            raise Problem("night_ended", _("This night has ended."))
        yield night


def publish(night: Night) -> None:
    """Saves a locked night. Everyone who follows it is told after the commit."""
    night.revision += 1
    timing.follow(night)
    night.save()
    runtime.refresh(night_topic(night.code))


@contextmanager
def changing(code: str, *, even_if_ended: bool = False) -> Iterator[Night]:
    """One transaction, after which the night is saved and everyone who follows it is told."""
    with locked(code, even_if_ended=even_if_ended) as night:
        yield night
        publish(night)


@contextmanager
def hosting(code: str, by: User | None, *, even_if_ended: bool = False) -> Iterator[Night]:
    """The same, for staff and helpers only. `by` is None for the autopilot."""
    if by is not None:
        roles.require_host(by)
    with changing(code, even_if_ended=even_if_ended) as night:
        yield night
