"""What players do at tables. Each takes a table's exact code, and returns its new state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from msgspec import UNSET, UnsetType

from games.accounts.access.door import require_admitted
from games.accounts.identity.locking import acting, lock_accounts
from games.accounts.models import User
from games.engine import new_seed
from games.store.names import allowed_name
from games.tables import selectors
from games.tables.commit import changes, writer
from games.tables.commit.changes import Request
from games.tables.commit.writer import change
from games.tables.decide import arranging, claims, events, seating, turns
from games.tables.decide.arranging import find_game, parse_options
from games.tables.decide.draft import Draft
from games.tables.decide.outcomes import UnratedReason
from games.tables.decide.state import Seat, TableState, Visibility
from games.tables.limits import count_kilobytes, require_storage
from games.tables.live import presence
from games.tables.models import Occupant, Table
from games.tables.players import blocks, invitations
from games.web import codes, limits, problems


@dataclass(frozen=True, kw_only=True)
class Opening:
    """A table that is to be opened. Without a host, only staff can start it."""

    game: str
    seats: Sequence[Seat]
    host_id: int | None = None
    options: dict[str, Any] | None = None
    max_players: int | None = None
    visibility: Visibility = "public"
    # By default, the game's own clock.
    turn_seconds: int | UnsetType | None = UNSET
    practice: bool = False
    night: str | None = None
    start_when_full: bool = False
    quick: bool = False
    invited_ids: Sequence[int] = ()
    paused: bool = False
    # With a first seat, its match starts at once.
    first_seat: int | None = None
    unrated_reason: UnratedReason | None = None


def create_table(*, user: User, invite: Sequence[int] = (), **choices: Any) -> TableState:
    """`choices` are fields of `Opening`. A table with invitations is private by default."""
    invited = invitations.find_invitable(user, invite)
    with transaction.atomic():
        if invited:
            lock_accounts(user, *invited)  # In one call, which keeps the order of locks.
            choices = {"visibility": "private", "invited_ids": [p.pk for p in invited], **choices}
        with acting(user):
            require_admitted(user)
            _require_room_for_another_table(user)
            limits.NEW_TABLES_PER_USER.hit(user.pk)
            _count_storage(user)
            table = open_table(seats=[seat_for(user)], host_id=user.pk, **choices)
            if invited:
                invitations.send(table, by=user, to=invited)
    return table


def open_table(**fields: Any) -> TableState:
    """Takes the fields of an `Opening`."""
    return open_tables([Opening(**fields)])[0]


def open_tables(openings: Sequence[Opening]) -> list[TableState]:
    while True:
        drafts = [_first_version(opening) for opening in openings]
        try:
            return changes.create(drafts)
        except IntegrityError:
            drawn = {draft.table.code for draft in drafts}
            if len(drawn) == len(drafts) and not Table.objects.filter(code__in=drawn).exists():
                raise


def _first_version(opening: Opening) -> Draft:
    game, now, clock = find_game(opening.game), timezone.now(), opening.turn_seconds
    blank = TableState(
        code=codes.new_code(),
        slug=game.slug,
        options=parse_options(game, opening.options),
        visibility=opening.visibility,
        max_players=game.max_players if opening.max_players is None else opening.max_players,
        turn_seconds=game.default_turn_seconds if clock is UNSET else clock,
        practice=opening.practice,
        night=opening.night,
        start_when_full=opening.start_when_full,
        quick=opening.quick,
        host_id=opening.host_id,
        paused=opening.paused,
        version=0,
        changed_at=now,
        seed=new_seed(),
    )
    draft = Draft(blank, now)
    draft.emit(events.Opened())
    for seat in opening.seats:
        draft.add_seat(seat)
    if opening.invited_ids:
        arranging.keep_seats(draft, user_ids=opening.invited_ids)
    arranging.require_playable(draft.table)
    if opening.first_seat is not None:
        seating.start(draft, first_seat=opening.first_seat, unrated_reason=opening.unrated_reason)
    return draft


def seat_for(user: User) -> Seat:
    staff = user.is_staff or user.is_superuser
    return Seat(user.display_name, user.pk, user.pk, avatar=user.avatar, staff=staff)


def join_table(*, code: str, user: User) -> TableState:
    with acting(user):
        require_admitted(user)
        _require_room_for_another_table(user, joining=code)
        _count_storage(user)
        blocker_ids = blocks.blockers_of(user.pk)
        return change(code, seating.join, seat=seat_for(user), blocker_ids=blocker_ids)


def edit_table(*, code: str, user: User, version: int | None = None, **choices: Any) -> TableState:
    return _as_host(code, user, partial(arranging.edit, **choices), version)


def claim(
    *, code: str, user: User, how: claims.How = "bot", version: int | None = None
) -> TableState:
    def decide(draft: Draft) -> None:
        turns.held_seats(draft.table, user.pk)
        turns.require_version(draft.table, version)
        claims.claim(draft, user_id=user.pk, how=how)

    return change(code, decide)


def add_companion(*, code: str, user: User, name: str, version: int | None = None) -> TableState:
    name = allowed_name(name)
    _count_storage(user)

    def decide(draft: Draft) -> None:
        turns.held_seats(draft.table, user.pk)
        turns.require_version(draft.table, version)
        seating.add_companion(draft, user_id=user.pk, name=name)

    with acting(user):
        return change(code, decide)


def clear_finished(*, user: User) -> None:
    """Leaves each table whose match is over. No result changes."""
    finished = selectors.tables_of(user.pk).filter(status="finished")
    for code in list(finished.values_list("code", flat=True)):
        with transaction.atomic():
            # A rematch may have begun meanwhile, and leaving would forfeit it.
            if selectors.locked_table(code).status == "finished":
                remove_person(code=code, user_id=user.pk)


def leave_table(*, code: str, user: User, companions: bool | None = None) -> TableState:
    """Leaving again changes nothing. `companions` says whether they leave a match too."""
    with transaction.atomic():
        table = selectors.locked_table(code)
        if table.status == "playing" and companions is None:
            # Someone who leaves on their own turn is handing the phone on to a companion.
            companions = table.seat_of(user.pk) not in (None, *table.acting)
        if table.status != "playing" or companions:
            return remove_person(code=code, user_id=user.pk)
        return change(code, seating.leave_own_seat, user_id=user.pk)


def remove_person(
    *, code: str, user_id: int, kicked: bool = False, reason: events.WhyGone | None = None
) -> TableState:
    with transaction.atomic():
        while True:
            table = change(
                code, seating.leave_one_seat, user_id=user_id, kicked=kicked, reason=reason
            )
            if table.status == "closed" or not table.held_by(user_id):
                return table


def kick(*, code: str, user: User, seat: int, version: int | None = None) -> TableState:
    """The host removes anyone; anyone removes a companion from their own phone."""
    with transaction.atomic():
        table = selectors.locked_table(code)
        own_companion = seat in table.held_by(user.pk) and table.seats[seat].user_id is None
        if not own_companion:
            seating.require_host(table, user.pk)
        turns.require_version(table, version)
        target = seating.require_seat(table, seat)
        if target.user_id == user.pk:
            raise problems.invalid("seat", _("That is your own seat. Leave instead."))
        if target.user_id is None:
            return change(code, seating.vacate, seat=seat, kicked=not own_companion)
        if target.left:
            return table
        return remove_person(code=code, user_id=target.user_id, kicked=True)


def add_bot(
    *, code: str, user: User, level: str | None = None, version: int | None = None
) -> TableState:
    return _as_host(code, user, partial(seating.add_bot, level=level), version)


def start_match(*, code: str, user: User, first_seat: int | None = None) -> TableState:
    return _as_host(code, user, partial(seating.start, first_seat=first_seat))


def rematch(*, code: str, user: User, version: int | None = None) -> TableState:
    decide = partial(seating.rematch, elsewhere=_moved_on(code))
    return _as_host(code, user, decide, version, is_repeatable=True)


def reopen(*, code: str, user: User) -> TableState:
    return _as_host(code, user, partial(seating.reopen, elsewhere=_moved_on(code)))


def _moved_on(code: str) -> set[int]:
    """Those who sat down at another live table after this match, and have not been back since."""
    others = selectors.other_tables_of_players(code)
    table = selectors.get_table(code) if others else None
    if table is None or (ended_at := table.ended_at) is None:
        return set()
    people = table.holder_ids
    return {
        seat.holder_id
        for other in others
        for seat in other.seats
        if seat.holder_id in people
        and seat.held_since
        and not other.is_slow
        and seat.held_since >= max(ended_at, presence.last_seen(code, seat.holder_id) or ended_at)
    }


def come_back(*, code: str, user: User) -> TableState:
    return change(code, turns.come_back, user_id=user.pk)


def move_request(
    *, code: str, user_id: int, key: str | None = None, language: str = "", **move: Any
) -> Request:
    """`move` is the arguments of `turns.player_move`."""
    require_storage(user_id)
    decide = partial(turns.player_move, user_id=user_id, **move)
    return Request(
        code,
        decide,
        is_repeatable=True,
        user_id=user_id,
        key=key or "",
        language=language or get_language(),
    )


def make_move(*, code: str, user: User, **move: Any) -> TableState:
    return writer.run(move_request(code=code, user_id=user.pk, **move)).table


def _as_host(
    code: str,
    user: User,
    decide: Callable[[Draft], None],
    version: int | None = None,
    *,
    is_repeatable: bool = False,
) -> TableState:
    def checked(draft: Draft) -> None:
        seating.require_host(draft.table, user.pk)
        turns.require_version(draft.table, version)
        decide(draft)

    _count_storage(user)
    return writer.run(Request(code, checked, is_repeatable)).table


def _count_storage(user: User) -> None:
    """For acts other than moves, which are counted once stored, and leaving, which is free."""
    require_storage(user.pk)
    count_kilobytes(user.pk)


def _require_room_for_another_table(user: User, *, joining: str = "") -> None:
    # Finished tables do not count: people walk away from them without leaving.
    seated = Occupant.objects.filter(user=user, table__status__in=["waiting", "playing"])
    if limits.reached(seated.exclude(table_id=joining).count(), limits.OPEN_TABLES_PER_USER):
        detail = _("You sit at %(count)d tables already. Leave one first.")
        raise problems.throttled(detail % {"count": limits.OPEN_TABLES_PER_USER}, retry_after=60)
