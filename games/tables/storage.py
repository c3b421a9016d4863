"""The one path by which a table changes: decide, store on condition of the version, then tell.

Moves are decided from the cache and share one transaction. Everything else, and any move that
does not go through that way, is decided again under the table's lock, so no refusal ever rests
on stale memory.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import msgspec
from django.db import Error, IntegrityError, InterfaceError, OperationalError, connection
from django.db.transaction import atomic, on_commit
from django.utils import timezone

from games.tables import cache, signals, turns
from games.tables.draft import Draft
from games.tables.models import Place, Step, Table
from games.tables.records import record_of
from games.tables.state import Change, TableState, decode_table
from games.tables.writes import Commit, Conflict, write
from games.web import problems

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class Request:
    code: str
    decide: Callable[[Draft], None]
    # A move names its version, so trying it twice can never apply it twice.
    is_move: bool = False
    user_id: int | None = None
    key: str = ""
    now: datetime | None = None


@dataclass(slots=True)
class Outcome:
    table: TableState
    changed: bool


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
                answers.append(_alone(request))
            except (OperationalError, InterfaceError) as error:
                logger.error("Cannot store a table's change: %s", error)
                database_away = True
                drop_broken_connection()
                answers.append(problems.unavailable())
            except Exception as error:
                answers.append(error)
    return answers


def create(draft: Draft) -> TableState:
    """Stores a new table's first version. Raises IntegrityError if its code is taken."""
    change, table = draft.change(), draft.before
    assert change is not None
    with atomic():
        Table.objects.create(
            code=table.code,
            game=table.slug,
            status=table.status,
            public=table.visibility == "public",
            night=table.night or "",
            version=table.version,
            state=msgspec.json.encode(table).decode(),
        )
        _store([Commit(change, record_of(change))])
    return change.table


def drop_broken_connection() -> None:
    """The next query then opens a new one."""
    if not connection.in_atomic_block:
        try:
            connection.close()
        except Error:
            logger.debug("The broken connection did not close cleanly.", exc_info=True)


def _together(requests: Sequence[Request]) -> dict[int, Commit]:
    commits: dict[int, Commit] = {}
    seen: set[str] = set()
    for index, request in enumerate(requests):
        table = cache.get(request.code) if request.is_move and request.code not in seen else None
        seen.add(request.code)
        try:
            if table and (commit := _decide(request, table)):
                commits[index] = commit
        except Exception:
            continue  # It is decided again, alone.
    if not commits:
        return {}
    try:
        with atomic():
            _store(list(commits.values()))
    except (Conflict, IntegrityError):
        return {}
    except Exception as error:
        logger.warning("Storing moves one by one, since together they failed: %s", error)
        drop_broken_connection()
        return {}
    return commits


def _alone(request: Request) -> Outcome:
    with atomic():
        rows = Table.objects.select_for_update(no_key=True).filter(code=request.code)
        stored = next(iter(rows.values_list("state", flat=True)), None)
        if stored is None:
            raise problems.not_found()
        table = decode_table(stored)
        commit = None if _is_repeat(request, table) else _decide(request, table)
        if commit is None:
            return Outcome(table, changed=False)
        _store([commit])
        return Outcome(commit.change.table, changed=True)


def _is_repeat(request: Request, table: TableState) -> bool:
    if not request.key:
        return False
    turns.held_seats(table, request.user_id)
    used = Step.objects.filter(table_id=table.code, user_id=request.user_id, key=request.key)
    return used.exists()


def _decide(request: Request, table: TableState) -> Commit | None:
    draft = Draft(table, request.now or timezone.now())
    request.decide(draft)
    if (change := draft.change()) is None:
        return None
    return Commit(change, record_of(change), request.user_id if request.key else None, request.key)


def _store(commits: list[Commit]) -> None:
    write(commits)
    for commit in commits:
        _follow_up(commit.change)
    on_commit(partial(_announce, commits), robust=True)


def _follow_up(change: Change) -> None:
    """What few changes need: the columns and rows that queries use, and the match's record."""
    before, table = change.before, change.table
    if table.status != before.status:
        Table.objects.filter(code=table.code).update(status=table.status)
    if table.seats is not before.seats or table.status == "closed":
        was, now = _people(before), _people(table)
        if was - now:
            Place.objects.filter(table_id=table.code, user_id__in=was - now).delete()
        Place.objects.bulk_create(Place(table_id=table.code, user_id=user) for user in now - was)
    started = table.match_id is not None and table.match_id != before.match_id
    if started:
        signals.match_started.send(Table, change=change)
    if (started or before.status == "playing") and table.status != "playing":
        signals.match_ended.send(Table, change=change)


def _people(table: TableState) -> set[int]:
    seats = [] if table.status == "closed" else [seat for seat in table.seats if not seat.left]
    return {user for seat in seats for user in (seat.user_id, seat.holder_id) if user is not None}


def _announce(commits: list[Commit]) -> None:
    for commit in commits:
        cache.remember(commit.change.table)
    signals.committed.send_robust(Table, commits=commits)
