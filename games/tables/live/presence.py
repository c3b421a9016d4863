"""Who has a socket open at which table. Written on the event loop, read from any thread."""

import time
from collections import Counter
from dataclasses import dataclass

from django.conf import settings

from games.tables.decide.state import TableState


@dataclass(frozen=True, slots=True)
class Report:
    """Another process's sockets at one table. It expires, since that process may be killed."""

    user_ids: frozenset[int]
    anonymous: int
    expires: float


_here: dict[str, Counter[int | None]] = {}
_elsewhere: dict[str, dict[str, Report]] = {}


def arrive(code: str, user_id: int | None) -> None:
    _here.setdefault(code, Counter())[user_id] += 1


def depart(code: str, user_id: int | None) -> None:
    sockets = _here[code]
    sockets[user_id] -= 1
    if not sockets[user_id]:
        del sockets[user_id]
    if not sockets:
        del _here[code]


def is_present(code: str, user_id: int | None) -> bool:
    if user_id is None:
        return False
    if user_id in _here.get(code, ()):
        return True
    reports = _elsewhere.get(code)
    return reports is not None and any(user_id in report.user_ids for report in reports.values())


def local_report(code: str) -> tuple[list[int], int]:
    sockets = _here.get(code, Counter())
    return [user_id for user_id in sockets if user_id is not None], sockets[None]


def spectators(table: TableState) -> int:
    local_ids, anonymous = local_report(table.code)
    user_ids = set(local_ids)
    for report in _elsewhere.get(table.code, {}).values():
        user_ids |= report.user_ids
        anonymous += report.anonymous
    return anonymous + len(user_ids - {seat.holder_id for seat in table.seats})


def hear(code: str, process: str, user_ids: list[int], anonymous: int) -> bool:
    """Takes in another process's report, and says whether it was news."""
    expires = time.monotonic() + 2.5 * settings.HEARTBEAT_SECONDS
    report, reports = Report(frozenset(user_ids), anonymous, expires), _elsewhere.get(code, {})
    known = reports.get(process)
    # Replaced rather than changed, since another thread may be reading it.
    _elsewhere[code] = {**reports, process: report}
    return known is None or (known.user_ids, known.anonymous) != (report.user_ids, anonymous)


def expire() -> list[str]:
    """Forgets processes that have gone quiet, and says at which tables."""
    now, changed = time.monotonic(), []
    for code, reports in list(_elsewhere.items()):
        fresh = {process: report for process, report in reports.items() if report.expires > now}
        if len(fresh) < len(reports):
            changed.append(code)
            if fresh:
                _elsewhere[code] = fresh
            else:
                del _elsewhere[code]
    return changed
