"""Clocks, bots' turns, countdowns, invitations and idle tables: each is a due time in a row.

Every process runs this. Each act is decided again on the stored version, so only one makes it.
"""

import logging
import threading
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from games.realtime import suspend_detection
from games.tables import advice, services
from games.tables.commit import writer
from games.tables.commit.batch import TableLocked
from games.tables.commit.changes import Request
from games.tables.decide import claims, seating, turns
from games.tables.decide.draft import Draft
from games.tables.decide.state import TableState, decode_table, idle_time
from games.tables.live import presence
from games.tables.models import Pulse, Table
from games.web.database import batches, drop_broken_connection, is_outage

logger = logging.getLogger(__name__)

BATCH = 200
LONGEST_SLEEP = 1.0
SLEEP_WHILE_LOCKED = 0.1
RETRY_AFTER_CRASH = timedelta(seconds=30)
# How often the server notes that it runs. An outage seems longer by this much at most.
PULSE = timedelta(seconds=5)

_wake = threading.Event()
_stopping = threading.Event()
_thread: threading.Thread | None = None


def run_due(now: datetime | None = None, *, awake_since: datetime | None = None) -> int:
    """Acts once on each table that is due, and says how many were.

    It stops if the computer was suspended, since the clocks must be reset first.
    """
    awake_since = awake_since or suspend_detection.awake_since()
    due = Table.objects.playable().filter(due_at__lte=now or timezone.now()).order_by("due_at")
    rows = list(due.values_list("code", "version", "state", "seen_at")[:BATCH])
    locked = 0
    for code, version, state, seen_at in rows:
        # Read before the check below, so that a suspension after it cannot run a clock out.
        checked_at = now or timezone.now()
        if suspend_detection.awake_since() != awake_since:
            break
        try:
            _act(decode_table(state), seen_at, now, checked_at)
        except TableLocked:
            locked += 1  # It stays due.
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Postponing a table that could not be moved on.")
            _postpone(code, version, (now or timezone.now()) + RETRY_AFTER_CRASH)
    if locked and locked == len(rows):
        _stopping.wait(SLEEP_WHILE_LOCKED)
    return len(rows)


def reset_clocks() -> None:
    """Nobody loses a turn to the time for which the server was away."""
    last_ran = Pulse.objects.values_list("at", flat=True).first()
    for code, state in list(
        Table.objects.playable().filter(status="playing").values_list("code", "state")
    ):
        try:
            if decode_table(state).deadline:
                services.change(code, turns.make_up_for_outage, since=last_ran)
        except Exception as error:
            if is_outage(error):
                raise
            logger.exception("Cannot reset a table's clock.")


def note_pulse(now: datetime) -> None:
    """Only during a match, so that an idle server leaves its disk alone."""
    if Table.objects.filter(status="playing").exists():
        Pulse.objects.bulk_create(
            [Pulse(pk=1, at=now)], update_conflicts=True, update_fields=["at"], unique_fields=["id"]
        )


def mark_attended(table_codes: list[str], now: datetime) -> None:
    """Keeps tables open while a player's socket is. Writes each a few times an idle period."""
    for batch in batches(table_codes, 900):
        unmarked = Table.objects.filter(code__in=batch, seen_at__lt=now - idle_time() / 10)
        if unmarked.exists():
            _update_unless_locked(unmarked, seen_at=now)


def wake() -> None:
    _wake.set()


def start() -> None:
    global _thread
    _thread = threading.Thread(target=_work, name="scheduler", daemon=True)
    _thread.start()


def stop() -> None:
    _stopping.set()
    _wake.set()
    if _thread:
        _thread.join()


def _act(table: TableState, seen_at: datetime, now: datetime | None, checked_at: datetime) -> None:
    request = partial(Request, table.code, now=now, waits=False)
    if table.bot_due and table.bot_due == table.due_at:
        decide = partial(turns.bot_moves, version=table.version, moves=advice.bot_choices(table))
        writer.run(request(decide, is_repeatable=True))
    elif table.deadline:
        writer.run(request(partial(_time_out, by=checked_at)))
    elif table.starts_at:
        writer.run(request(seating.start_if_ready))
    elif table.invited_until:
        writer.run(request(seating.expire_invitations))
    elif (later := _next_look(table, seen_at, checked_at)) > checked_at:
        if not _postpone(table.code, table.version, later):
            raise TableLocked
    else:
        writer.run(request(partial(_close_idle, version=table.version)))


def _time_out(draft: Draft, *, by: datetime) -> None:
    if draft.table.deadline is not None and draft.table.deadline <= by:
        turns.time_out(draft)


def _next_look(table: TableState, seen_at: datetime, now: datetime) -> datetime:
    if table.is_slow and table.status == "playing":  # The staff have paused it.
        return now + table.patience
    return _closes_at(table, seen_at)


def _closes_at(table: TableState, seen_at: datetime) -> datetime:
    """After the server was away, players have time to come back before their table is closed."""
    back_by = suspend_detection.awake_since() + min(idle_time(), claims.absent_time())
    return max(max(seen_at, table.changed_at) + table.patience, back_by)


def _close_idle(draft: Draft, *, version: int) -> None:
    if draft.table.version == version:
        draft.close("idle")


def _postpone(code: str, version: int, until: datetime) -> bool:
    return _update_unless_locked(Table.objects.filter(code=code, version=version), due_at=until) > 0


def _update_unless_locked(rows: QuerySet[Table], **values: Any) -> int:
    with transaction.atomic():
        free = rows.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True)
        return Table.objects.filter(pk__in=list(free)).update(**values)


def _seconds_until_due() -> float:
    due = Table.objects.playable().filter(due_at__isnull=False).order_by("due_at")
    first = due.values_list("due_at", flat=True).first()
    wait = LONGEST_SLEEP if first is None else (first - timezone.now()).total_seconds()
    return min(max(wait, 0), LONGEST_SLEEP)


def _work() -> None:
    # The start or resume for which clocks were last reset. None after an outage of the database.
    reset_for = None
    pulsed_at = timezone.now() - PULSE
    while not _stopping.is_set():
        _wake.clear()
        # The time is read before the check for a suspension. A pulse that was stamped after an
        # unnoticed one would make the outage look shorter than it was.
        now = timezone.now()
        try:
            if reset_for != (awake_since := suspend_detection.awake_since()):
                reset_clocks()
                presence.note_restart()
                reset_for = awake_since
            if abs(now - pulsed_at) >= PULSE:
                note_pulse(now)
                pulsed_at = now
            if (wait := _seconds_until_due()) == 0:
                run_due(awake_since=awake_since)
        except Exception as error:
            logger.error("Clocks and bots are waiting: %s", error, exc_info=not is_outage(error))
            drop_broken_connection()
            reset_for = None if is_outage(error) else reset_for
            _stopping.wait(LONGEST_SLEEP)
        else:
            _wake.wait(wait)
    connection.close()
