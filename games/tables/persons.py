"""What becomes of a person's seats when their account is renamed, barred, merged or erased."""

from collections.abc import Callable
from functools import partial

import msgspec
from django.db.models import Q
from msgspec.structs import replace

from games.accounts.models import User
from games.engine import registry
from games.tables import blocks, interventions, selectors, services
from games.tables.decide.draft import Draft
from games.tables.decide.state import TableState, decode_shell
from games.tables.models import ChatLine, Table


def show_as_now(user: User) -> None:
    seat = services.seat_for(user)
    interventions.rename_person(user_id=user.pk, name=seat.name)
    for code in sorted(selectors.codes_of(user.pk)):
        interventions.set_marks(code=code, user_id=user.pk, avatar=seat.avatar, staff=seat.staff)


def unseat(user_id: int) -> None:
    for code in sorted(selectors.codes_of(user_id)):
        services.remove_person(code=code, user_id=user_id, reason="removed")


def sit_together(source: User, target: User) -> bool:
    return selectors.tables_of(source.pk).filter(places__user_id=target.pk).exists()


def merge(source: User, target: User) -> None:
    def rewrite(draft: Draft) -> None:
        draft.table = _merged(draft.table, source.pk, target.pk)
        draft.changed = draft.table != draft.before

    # A kick follows too, or merging would be a way back in.
    has_kicked = Q(status__in=selectors.OPEN) & ~Q(state__contains='"kicked_ids":[]')
    holds = Q(code__in=selectors.codes_of(source.pk))
    for table in _locked(_naming(source.pk) | holds | has_kicked):
        if _in_use(table):
            services.change(table.code, rewrite)
        else:
            _overwrite(table, partial(_merged, source_id=source.pk, target_id=target.pk))
    blocks.hand_over(source_id=source.pk, target_id=target.pk)
    ChatLine.objects.filter(user=source).update(user=target)


def erase(user: User, name: str) -> None:
    def blank(table: TableState) -> TableState:
        seats = [
            replace(seat, name=name, avatar=None, staff=False) if seat.user_id == user.pk else seat
            for seat in table.seats
        ]
        return replace(table, seats=tuple(seats))

    unseat(user.pk)
    for table in _locked(_naming(user.pk)):
        if _in_use(table):
            interventions.set_marks(code=table.code, user_id=user.pk, avatar=None, staff=False)
            for number, seat in enumerate(table.seats):
                if seat.user_id == user.pk:
                    interventions.rename_seat(code=table.code, seat=number, name=name)
        else:
            _overwrite(table, blank)
    blocks.forget(user.pk)
    ChatLine.objects.filter(user=user).delete()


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


def _naming(user_id: int) -> Q:
    """Closed tables and leavers' seats keep a name but no place. So these rare acts scan."""
    return Q(state__contains=f'"user_id":{user_id},')


def _locked(which: Q) -> list[TableState]:
    rows = Table.objects.filter(which).order_by("code").select_for_update(no_key=True)
    return [decode_shell(state) for state in rows.values_list("state", flat=True)]


def _in_use(table: TableState) -> bool:
    return table.status != "closed" and table.slug in registry.slugs()


def _overwrite(table: TableState, rewrite: Callable[[TableState], TableState]) -> None:
    """Nobody can be playing here, and the game may no longer be able to read the table."""
    state = msgspec.json.encode(rewrite(table)).decode()
    Table.objects.filter(code=table.code).update(state=state)
