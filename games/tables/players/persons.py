"""What becomes of a person's seats when their account is renamed, barred, merged or erased.

The tables where they wait or play change in the caller's transaction, and so do the latest where a
match has finished. There may be any number of others, and every move would wait for them. So
those follow after the commit, each in a transaction of its own.
"""

from collections.abc import Callable
from functools import partial

import msgspec
from django.db import transaction
from django.db.models import Q, QuerySet
from msgspec.structs import replace

from games.accounts.models import User
from games.engine import registry
from games.tables import interventions, selectors, services
from games.tables.decide import seating
from games.tables.decide.draft import Draft
from games.tables.decide.state import TableState, decode_shell
from games.tables.models import ChatLine, Table
from games.tables.players import blocks
from games.web import lanes
from games.web.text import clean_name

FINISHED_AT_ONCE = 10


def show_as_now(user: User) -> None:
    def show(codes: list[str]) -> None:
        # Read afresh, since a later name may have overtaken this one.
        interventions.change_each(codes, partial(_show, user=User.objects.get(pk=user.pk)))

    _at_their_tables(user.pk, show)


def unseat(user_id: int) -> None:
    def remove(codes: list[str]) -> None:
        interventions.lock_tables(codes)
        for code in codes:
            _remove(code, user_id=user_id)

    _at_their_tables(user_id, remove)


def sit_together(source: User, target: User) -> bool:
    return selectors.tables_of(source.pk).filter(places__user_id=target.pk).exists()


def merge(source: User, target: User) -> None:
    """`tidy` does the rest."""
    codes, _later = _by_urgency(_concerning(source.pk).filter(status__in=selectors.OPEN))
    interventions.lock_tables(codes)
    for code in codes:
        _merge_at(code, source.pk, target.pk)
    blocks.hand_over(source_id=source.pk, target_id=target.pk)
    ChatLine.objects.filter(user=source).update(user=target)


def erase(user: User, name: str) -> None:
    """`tidy` does the rest."""
    codes, _later = _by_urgency(_concerning(user.pk).filter(status__in=selectors.OPEN))
    interventions.lock_tables(codes)
    for code in codes:
        _erase_at(code, user.pk, name)
    blocks.forget(user.pk)
    ChatLine.objects.filter(user=user).delete()


def tidy(user: User) -> None:
    """Sees to every table that still names someone who was merged or erased. Safe to repeat."""
    target = user.merged_into
    for code in lanes.spaced(list(_concerning(user.pk).values_list("code", flat=True))):
        with transaction.atomic():
            if target is None:
                _erase_at(code, user.pk, user.display_name)
                continue
            _merge_at(code, user.pk, target.pk)
            target.refresh_from_db()
            if target.erased_at and not target.merged_into_id:
                _erase_at(code, target.pk, target.display_name)
            elif selectors.tables_of(target.pk).filter(code=code).exists():
                services.change(code, _show, user=target)


def _at_their_tables(user_id: int, act: Callable[[list[str]], None]) -> None:
    """Calls `act` once in each transaction, with the tables that are to change in it."""
    now, later = _by_urgency(selectors.tables_of(user_id))
    with transaction.atomic(savepoint=False):
        act(now)

    def see_to_the_rest() -> None:
        for code in lanes.spaced(later):
            with transaction.atomic():
                act([code])

    if later:
        transaction.on_commit(see_to_the_rest, robust=True)


def _by_urgency(tables: QuerySet[Table]) -> tuple[list[str], list[str]]:
    rows = list(tables.order_by("-pk").values_list("code", "status"))
    finished = [code for code, status in rows if status == "finished"]
    live = [code for code, status in rows if status != "finished"]
    return sorted(live + finished[:FINISHED_AT_ONCE]), finished[FINISHED_AT_ONCE:]


def _show(draft: Draft, *, user: User) -> None:
    """At a night's table its host has the last word on names."""
    wanted = services.seat_for(user)
    for number, seat in enumerate(draft.table.seats):
        if seat.user_id != user.pk:
            continue
        if not draft.table.night:
            seating.rename(draft, seat=number, name=clean_name(wanted.name))
        if (seat.avatar, seat.staff) != (wanted.avatar, wanted.staff):
            draft.set_seat(number, avatar=wanted.avatar, staff=wanted.staff)
            draft.changed = True


def _remove(code: str, *, user_id: int) -> None:
    if selectors.tables_of(user_id).filter(code=code).exists():
        services.remove_person(code=code, user_id=user_id, reason="removed")


def _merge_at(code: str, source_id: int, target_id: int) -> None:
    def rewrite(draft: Draft) -> None:
        draft.table = _merged(draft.table, source_id, target_id)
        draft.changed = draft.table != draft.before

    table = _locked(code)
    if _in_use(table):
        services.change(code, rewrite)
    else:
        _overwrite(_merged(table, source_id, target_id))


def _erase_at(code: str, user_id: int, name: str) -> None:
    _remove(code, user_id=user_id)
    table = _locked(code)
    theirs = [number for number, seat in enumerate(table.seats) if seat.user_id == user_id]
    if not _in_use(table):
        seats = (
            replace(seat, name=name, avatar=None, staff=False) if number in theirs else seat
            for number, seat in enumerate(table.seats)
        )
        _overwrite(replace(table, seats=tuple(seats)))
    elif theirs:
        interventions.set_marks(code=code, user_id=user_id, avatar=None, staff=False)
        for number in theirs:
            interventions.rename_seat(code=code, seat=number, name=name)


def _merged(table: TableState, source_id: int, target_id: int) -> TableState:
    def moved(person: int) -> int:
        return target_id if person == source_id else person

    return replace(
        table,
        seats=tuple(
            replace(
                seat,
                user_id=seat.user_id and moved(seat.user_id),
                holder_id=seat.holder_id and moved(seat.holder_id),
            )
            for seat in table.seats
        ),
        host_id=table.host_id and moved(table.host_id),
        kicked_ids=tuple(map(moved, table.kicked_ids)),
        hands_seen=tuple((moved(person), seat) for person, seat in table.hands_seen),
        notices=tuple(replace(notice, user_id=moved(notice.user_id)) for notice in table.notices),
    )


def _concerning(user_id: int) -> QuerySet[Table]:
    """Closed tables and leavers' seats keep a name but no place. So these rare acts scan."""
    names = Q(state__contains=f'"user_id":{user_id},')
    holds = Q(code__in=selectors.tables_of(user_id).values("code"))
    # A kick follows too, or merging would be a way back in.
    has_kicked = Q(status__in=selectors.OPEN) & ~Q(state__contains='"kicked_ids":[]')
    has_kicked &= Q(state__regex=rf'"kicked_ids":\[([0-9]+,)*{user_id}(,|\])')
    return Table.objects.filter(names | holds | has_kicked)


def _locked(code: str) -> TableState:
    row = Table.objects.filter(code=code).select_for_update(no_key=True)
    return decode_shell(row.values_list("state", flat=True).get())


def _in_use(table: TableState) -> bool:
    return table.status != "closed" and table.slug in registry.slugs()


def _overwrite(table: TableState) -> None:
    """Nobody can be playing here, and the game may no longer be able to read the table."""
    Table.objects.filter(code=table.code).update(state=msgspec.json.encode(table).decode())
