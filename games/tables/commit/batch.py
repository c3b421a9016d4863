"""The fast way through `changes`: moves that wait together share one transaction and no read.

They are decided from the cache. Everything else, and any move that does not go through this way,
is carried out alone under the table's lock, so no refusal ever rests on stale memory.
"""

import logging
from collections.abc import Sequence

from django.db import IntegrityError, InterfaceError, OperationalError, connection
from django.db.transaction import atomic

from games.tables.commit import cache, changes
from games.tables.commit.changes import Outcome, Request
from games.tables.commit.sql import Commit, Conflict
from games.web import problems
from games.web.database import drop_broken_connection

logger = logging.getLogger(__name__)


def carry_out(requests: Sequence[Request]) -> list[Outcome | Exception]:
    """Answers in order. One request's failure is its own."""
    done = {} if connection.in_atomic_block else _together(requests)
    answers: list[Outcome | Exception] = []
    database_away = False
    for index, request in enumerate(requests):
        if index in done:
            answers.append(Outcome(done[index].change.table, changed=True))
        elif database_away:
            answers.append(problems.unavailable())
        else:
            try:
                answers.append(changes.carry_out_alone(request))
            except (OperationalError, InterfaceError) as error:
                logger.error("Cannot store a table's change: %s", error)
                database_away = True
                drop_broken_connection()
                answers.append(problems.unavailable())
            except Exception as error:
                answers.append(error)
    return answers


def _together(requests: Sequence[Request]) -> dict[int, Commit]:
    commits: dict[int, Commit] = {}
    seen: set[str] = set()
    for index, request in enumerate(requests):
        table = cache.get(request.code) if request.is_move and request.code not in seen else None
        seen.add(request.code)
        try:
            if table and (commit := changes.decide(request, table)):
                commits[index] = commit
        except Exception:
            continue  # It is decided again, alone.
    if not commits:
        return {}
    try:
        with atomic():
            changes.store(list(commits.values()))
    except (Conflict, IntegrityError):
        return {}
    except Exception as error:
        logger.warning("Storing moves one by one, since together they failed: %s", error)
        drop_broken_connection()
        return {}
    return commits
