"""What players do at tables. Each takes a table's exact code, and returns its new state."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine import codec, new_seed, registry
from games.engine.game import AnyGame
from games.tables import selectors
from games.tables.commit import changes, writer
from games.tables.commit.changes import Request
from games.tables.decide import events, seating, turns
from games.tables.decide.draft import Draft
from games.tables.decide.state import Seat, TableState, Visibility
from games.tables.models import Place, Table
from games.web import codes, limits, problems
from games.web.text import clean_name

SHORTEST_CLOCK, LONGEST_CLOCK = 5, 600


def change(code: str, decide: Callable[..., None], /, **arguments: Any) -> TableState:
    """Applies one decision of `seating` or `turns`. It checks nobody's authority."""
    return writer.run(Request(code, partial(decide, **arguments))).table


def create_table(
    *,
    user: User,
    game: str,
    options: dict[str, Any] | None = None,
    max_players: int | None = None,
    visibility: Visibility = "public",
    turn_seconds: int | None = None,
    practice: bool = False,
) -> TableState:
    _require_room_for_another_table(user)
    limits.NEW_TABLES_PER_USER.hit(user.pk)
    return open_table(
        game=game,
        seats=[seat_for(user)],
        host_id=user.pk,
        options=options,
        max_players=max_players,
        visibility=visibility,
        turn_seconds=turn_seconds,
        practice=practice,
    )


def open_table(
    *,
    game: str,
    seats: Sequence[Seat],
    host_id: int | None = None,
    options: dict[str, Any] | None = None,
    max_players: int | None = None,
    visibility: Visibility = "public",
    turn_seconds: int | None = None,
    practice: bool = False,
    night: str | None = None,
) -> TableState:
    """A table with these seats taken. Without a host, only staff can start it."""
    rules = find_game(game)
    max_players = rules.max_players if max_players is None else max_players
    if not max(rules.min_players, len(seats)) <= max_players <= rules.max_players:
        span = {"fewest": rules.min_players, "most": rules.max_players}
        raise problems.invalid("max_players", _("This game seats %(fewest)d to %(most)d.") % span)
    if turn_seconds is not None and not SHORTEST_CLOCK <= turn_seconds <= LONGEST_CLOCK:
        span = {"fewest": SHORTEST_CLOCK, "most": LONGEST_CLOCK}
        detail = _("A clock runs for %(fewest)d to %(most)d seconds.") % span
        raise problems.invalid("turn_seconds", detail)
    now = timezone.now()
    blank = TableState(
        code="",
        slug=rules.slug,
        options=parse_options(rules, options),
        visibility=visibility,
        max_players=max_players,
        turn_seconds=turn_seconds,
        practice=practice,
        night=night,
        host_id=host_id,
        version=0,
        changed_at=now,
        seed=new_seed(),
    )
    while True:
        draft = Draft(msgspec.structs.replace(blank, code=codes.new_code()), now)
        draft.emit(events.Opened())
        for seat in seats:
            draft.add_seat(seat)
        try:
            return changes.create(draft)
        except IntegrityError:
            if not Table.objects.filter(code=draft.table.code).exists():
                raise


def seat_for(user: User) -> Seat:
    return Seat(user.display_name, user_id=user.pk, holder_id=user.pk)


def find_game(slug: str) -> AnyGame:
    try:
        return registry.get(slug.strip().lower())
    except KeyError:
        detail = _("Choose from: %(games)s.") % {"games": ", ".join(registry.slugs())}
        raise problems.invalid("game", detail) from None


def parse_options(game: AnyGame, options: dict[str, Any] | None) -> Any:
    try:
        return codec.parse_options(game, {} if options is None else options)
    except msgspec.ValidationError as error:
        raise problems.invalid("options", str(error)) from None


def join_table(*, code: str, user: User) -> TableState:
    _require_room_for_another_table(user, joining=code)
    return change(code, seating.join, user_id=user.pk, name=user.display_name)


def add_companion(*, code: str, user: User, name: str) -> TableState:
    return change(code, seating.add_companion, user_id=user.pk, name=clean_name(name))


def leave_table(*, code: str, user: User, companions: bool | None = None) -> TableState:
    """Leaving again changes nothing. `companions` says whether they leave a match too."""
    with transaction.atomic():
        table = selectors.locked_table(code)
        if table.status == "playing" and companions is None:
            # Who leaves on their own turn gives up their own seat, and hands the phone on.
            companions = table.seat_of(user.pk) not in (None, table.to_act)
        if table.status != "playing" or companions:
            return remove_person(code=code, user_id=user.pk)
        return change(code, seating.leave_own_seat, user_id=user.pk)


def remove_person(*, code: str, user_id: int, kicked: bool = False) -> TableState:
    with transaction.atomic():
        while True:
            table = change(code, seating.leave_one_seat, user_id=user_id, kicked=kicked)
            if table.status == "closed" or not table.held_by(user_id):
                return table


def kick(*, code: str, user: User, seat: int) -> TableState:
    """The host removes anyone; anyone removes a companion from their own phone."""
    with transaction.atomic():
        table = selectors.locked_table(code)
        own_companion = seat in table.held_by(user.pk) and table.seats[seat].user_id is None
        if not own_companion:
            seating.require_host(table, user.pk)
        target = seating.require_seat(table, seat)
        if target.user_id == user.pk:
            raise problems.invalid("seat", _("That is your own seat. Leave instead."))
        if target.user_id is None:
            return change(code, seating.vacate, seat=seat, kicked=not own_companion)
        return remove_person(code=code, user_id=target.user_id, kicked=True)


def add_bot(*, code: str, user: User, level: str | None = None) -> TableState:
    return _as_host(code, user, partial(seating.add_bot, level=level))


def start_match(*, code: str, user: User, first_seat: int | None = None) -> TableState:
    return _as_host(code, user, partial(seating.start, first_seat=first_seat))


def rematch(*, code: str, user: User) -> TableState:
    return _as_host(code, user, seating.rematch)


def reopen(*, code: str, user: User) -> TableState:
    return _as_host(code, user, seating.reopen)


def come_back(*, code: str, user: User) -> TableState:
    return change(code, turns.come_back, user_id=user.pk)


def move_request(*, code: str, user_id: int, version: int, move: Any, key: str | None) -> Request:
    decide = partial(turns.player_move, user_id=user_id, version=version, move=move)
    return Request(code, decide, is_move=True, user_id=user_id, key=key or "")


def make_move(
    *, code: str, user: User, version: int, move: Any, key: str | None = None
) -> TableState:
    request = move_request(code=code, user_id=user.pk, version=version, move=move, key=key)
    return writer.run(request).table


def _as_host(code: str, user: User, decide: Callable[[Draft], None]) -> TableState:
    def checked(draft: Draft) -> None:
        seating.require_host(draft.table, user.pk)
        decide(draft)

    return change(code, checked)


def _require_room_for_another_table(user: User, *, joining: str = "") -> None:
    # Finished tables do not count: people walk away from them without leaving.
    places = Place.objects.filter(user=user, table__status__in=["waiting", "playing"])
    if limits.reached(places.exclude(table_id=joining).count(), limits.OPEN_TABLES_PER_USER):
        detail = _("You sit at %(count)d tables already. Leave one first.")
        raise problems.throttled(detail % {"count": limits.OPEN_TABLES_PER_USER}, retry_after=60)
