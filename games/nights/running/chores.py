"""What an act does at each of a night's tables, a few tables to a transaction.

A hundred tables in one transaction would make every move on the server wait. So a large act stores
its chores in the night's row, together with its decision. A chore is struck off in the transaction
that does it, so it is done once, whichever process gets to it and also after a crash.
"""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from django.db import transaction

from games.nights.models import Night
from games.tables import interventions
from games.web.database import is_outage
from games.web.problems import Problem

logger = logging.getLogger(__name__)

# A transaction does this many chores at most, and begins none once it has taken this long.
AT_ONCE, SLICE_SECONDS = 8, 0.03

Work = TypeVar("Work", bound=Callable[..., None])
_kinds: dict[str, Callable[..., None]] = {}


def chore(work: Work) -> Work:
    """It takes a locked night, and keywords that JSON can hold. Its name is stored: keep it.

    The keyword `code` names a table, which is locked first.
    """
    assert work.__name__ not in _kinds
    _kinds[work.__name__] = work
    return work


def do_each(night: Night, work: Callable[..., None], keywords: Sequence[dict[str, Any]]) -> None:
    """After the night's earlier chores. If there are none, a few are done within the act itself.

    Of many, the first is, so that what it refuses still undoes the act.
    """
    at_once = 0 if night.chores else len(keywords) if len(keywords) <= AT_ONCE else 1
    _lock_tables(keywords[:at_once])
    for each in keywords[:at_once]:
        work(night, **each)
    if later := [[work.__name__, each] for each in keywords[at_once:]]:
        night.chores = [*(night.chores or ()), *later]


def do(night: Night, work: Callable[..., None], **keywords: Any) -> None:
    do_each(night, work, [keywords])


def do_some(night: Night) -> None:
    """The next few of a locked night's chores. One that fails holds up no other."""
    until, coming = time.monotonic() + SLICE_SECONDS, night.chores[:AT_ONCE]
    _lock_tables([keywords for _, keywords in coming])
    for name, keywords in coming:
        rest = night.chores = night.chores[1:] or None
        try:
            with transaction.atomic():
                _kinds[name](night, **keywords)
        except Exception as error:
            if is_outage(error):
                raise
            crashed = not isinstance(error, Problem)
            logger.error("The night %s skips %s: %s", night.code, name, error, exc_info=crashed)
            night.chores = rest
        if time.monotonic() > until:
            break


def _lock_tables(keywords: Sequence[dict[str, Any]]) -> None:
    if codes := [each["code"] for each in keywords if "code" in each]:
        interventions.lock_tables(codes)
