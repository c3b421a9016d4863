"""Reads of tables. They ask the database, unless they say otherwise."""

import functools
import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass, field

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.engine import registry
from games.tables.commit import cache
from games.tables.commit.records import Record, decode_record
from games.tables.decide.state import TableState, decode_shell, decode_table
from games.tables.limits import CHAT_LINES_QUOTED
from games.tables.models import Block, ChatLine, Occupant, Step, Table
from games.web import codes, problems
from games.web.address import Caller
from games.web.database import batches
from games.web.database.compiling import compiled

OPEN = ("waiting", "playing", "finished")
LOBBY_SIZE = 100
# A reader who is further behind than this fetches the rest from `events/`.
CATCH_UP_STEPS = 50


@dataclass(slots=True)
class News:
    table: TableState
    records: list[Record] = field(default_factory=list)


def states(rows: QuerySet[Table]) -> list[TableState]:
    return [decode_table(state) for state in rows.values_list("state", flat=True)]


def get_table(code: str) -> TableState | None:
    playable = (state for game, state in _stored(code) if game in registry.slugs())
    return next(map(decode_table, playable), None)


@compiled
def _stored(code: str) -> QuerySet[Table, tuple[str, str]]:
    return Table.objects.filter(code=code).values_list("game", "state")


def other_tables_of_players(code: str) -> list[TableState]:
    """The unfinished tables where anyone sits who also sits at this one."""
    return [decode_shell(state) for (state,) in _unfinished_beside(code)]


@compiled
def _unfinished_beside(code: str) -> QuerySet[Table, tuple[str]]:
    people = Occupant.objects.filter(table_id=code).values("user")
    seated = Occupant.objects.filter(user__in=people).values("table")
    return Table.objects.filter(status__in=["waiting", "playing"], code__in=seated).values_list(
        "state"
    )


def get_tables(table_codes: Iterable[str]) -> list[TableState]:
    rows = Table.objects.playable()
    return [t for batch in batches(table_codes, 900) for t in states(rows.filter(code__in=batch))]


def locked_table(code: str, *, wait: bool = True) -> TableState:
    """The table, which nobody else can change until the caller's transaction ends."""
    rows = Table.objects.select_for_update(no_key=True, nowait=not wait)
    for table in states(rows.filter(code=code)):
        return table
    raise problems.not_found()


def lock_tables(table_codes: Iterable[str]) -> dict[str, TableState]:
    """An act on several tables begins with this, so that two such acts cannot deadlock.

    It does not ask their games, so `options` and `play` are plain JSON.
    """
    rows = Table.objects.filter(code__in=list(table_codes)).order_by("code")
    stored = rows.select_for_update(no_key=True).values_list("code", "state")
    return {code: decode_shell(state) for code, state in stored}


def find_table(typed_code: str, *, caller: Caller) -> TableState:
    """The table for a code as someone typed it; raises `not_found`, or `throttled` for guessing."""
    return codes.look_up(typed_code, get_table, caller=caller)


def find_table_to_change(typed_code: str, *, caller: Caller) -> TableState:
    """As `find_table`, but perhaps an older version from the cache: the change reads for itself."""
    return codes.look_up(typed_code, lambda code: cache.get(code) or get_table(code), caller=caller)


def public_tables(*, game: str | None = None, status: str | None = None) -> QuerySet[Table]:
    rows = Table.objects.playable().filter(public=True, status__in=[status] if status else OPEN)
    return rows.filter(game=game) if game else rows


def lobby_tables() -> list[TableState]:
    """Tables to join first, then tables to watch."""
    found = states(public_tables(status="waiting").order_by("-pk")[:LOBBY_SIZE])
    return found + states(public_tables(status="playing").order_by("-pk")[:LOBBY_SIZE])


def gathering(game: str | None = None) -> list[TableState]:
    """The quick matches that still wait for players, oldest first."""
    rows = public_tables(game=game, status="waiting").filter(state__contains='"quick":true')
    return states(rows.order_by("pk"))


def tables_of(user_id: int) -> QuerySet[Table]:
    return Table.objects.playable().filter(occupants__user_id=user_id)


def waiting_for(user_id: int) -> list[TableState]:
    """The tables where it is this person's turn, with the nearest deadline first."""
    playing = states(tables_of(user_id).filter(status="playing").order_by("-pk"))
    found = [table for table in playing if table.is_turn_of(user_id)]
    return sorted(found, key=lambda t: t.deadline.timestamp() if t.deadline else math.inf)


def codes_of(user_id: int) -> list[str]:
    return list(tables_of(user_id).values_list("code", flat=True))


def blocks_involving(user_id: int) -> QuerySet[Block]:
    return Block.objects.filter(Q(blocker_id=user_id) | Q(blocked_id=user_id))


def avoided_by(user_id: int) -> set[int]:
    """Those who have blocked this person, and those whom they have blocked."""
    pairs = blocks_involving(user_id).values_list("blocker_id", "blocked_id")
    return {person for pair in pairs for person in pair} - {user_id}


def recent_chat(code: str) -> list[ChatLine]:
    """Oldest first, and as it was typed."""
    return list(ChatLine.objects.filter(table_id=code).order_by("-pk")[:CHAT_LINES_QUOTED])[::-1]


def chat_line(code: str, line_id: int) -> ChatLine:
    if line := ChatLine.objects.filter(table_id=code, pk=line_id).first():
        return line
    raise problems.invalid("line", _("That line of the chat is no longer kept."))


def steps(code: str, *, after: int, through: int | None = None) -> QuerySet[Step]:
    rows = Step.objects.filter(table_id=code, version__gt=after).order_by("version")
    return rows if through is None else rows.filter(version__lte=through)


def records(rows: QuerySet[Step]) -> list[Record]:
    return [decode_record(record) for record in rows.values_list("record", flat=True)]


def match_records(table: TableState) -> list[Record]:
    """The table's current match, up to this state."""
    if table.match_version is None:
        return []
    return records(steps(table.code, after=table.match_version - 1, through=table.version))


def versions(table_codes: Iterable[str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for batch in batches(table_codes, 900):
        found.update(Table.objects.filter(code__in=batch).values_list("code", "version"))
    return found


def news(known_versions: dict[str, int | None]) -> list[News]:
    """Each table as it is now, with its records after the version that the reader knows."""
    found: dict[str, News] = {}
    for batch in batches(known_versions, 200):
        gaps = []
        for table in states(Table.objects.filter(code__in=batch)):
            found[table.code] = News(table)
            known = known_versions[table.code]
            if known is not None and known < table.version:
                first = max(known, table.version - CATCH_UP_STEPS) + 1
                gaps.append(Q(table_id=table.code, version__range=(first, table.version)))
        if gaps:
            missed = Step.objects.filter(functools.reduce(operator.or_, gaps)).order_by("version")
            for code, record in missed.values_list("table__code", "record"):
                found[code].records.append(decode_record(record))
    return list(found.values())
