"""Play now: seats people who are looking for the same game at one table.

Each gets a table at once, with company if there is any. Two may still end up alone at a table
each, as when one was away for a while. So `pair_up` looks again for everyone who waits alone.
"""

from collections import defaultdict
from contextlib import suppress

from django.db import transaction

from games.accounts.access.door import require_admitted
from games.accounts.identity.locking import acting
from games.accounts.models import User
from games.engine.game import AnyGame
from games.tables import selectors, services
from games.tables.commit.writer import change
from games.tables.decide import seating
from games.tables.decide.arranging import find_game
from games.tables.decide.state import TableState
from games.tables.models import QuickQueue
from games.tables.players import absence
from games.web.problems import Problem

# Strangers want short waits between their turns.
SEATS, CLOCK = 6, 30


def quick_match(*, user: User, game: str) -> TableState:
    """Seats the caller with whoever else is looking. Asking again finds them company, or waits."""
    rules = find_game(game)
    with acting(user):
        require_admitted(user)
        _lock_queue(rules.slug)
        if own := _own_table(user, rules.slug):
            return _find_company(user, own) or own
        avoided = selectors.avoided_by(user.pk)
        # Tables with someone present first, then those whose people have only just gone.
        for table in sorted(selectors.gathering(rules.slug), key=lambda t: not absence.present(t)):
            people = [number for number, seat in enumerate(table.seats) if seat.user_id]
            anyone_near = not all(absence.is_absent(table, number) for number in people)
            if anyone_near and avoided.isdisjoint(table.holder_ids):
                with suppress(Problem):  # It has started, or its host has removed this person.
                    return services.join_table(code=table.code, user=user)
        return services.create_table(
            user=user,
            game=rules.slug,
            max_players=_table_size(rules),
            turn_seconds=rules.default_turn_seconds or CLOCK,
            start_when_full=True,
            quick=True,
        )


def pair_up() -> None:
    """Moves each person who waits alone to a table where someone else is present."""
    attended = defaultdict(list)
    for table in selectors.gathering():
        if present := absence.present(table):
            attended[table.slug].append(present)
    for slug, groups in attended.items():
        alone = [person for group in groups if len(group) == 1 for person in group]
        for user_id in reversed(alone) if len(groups) > 1 else ():
            with suppress(Problem), acting(user := User(pk=user_id)):
                _lock_queue(slug)
                if own := _own_table(user, slug):
                    _find_company(user, own)


def _lock_queue(slug: str) -> None:
    QuickQueue.objects.select_for_update().get_or_create(game=slug)


def _own_table(user: User, slug: str) -> TableState | None:
    """Where they wait for a quick match, or are still in one with another person."""
    for table in selectors.states(selectors.tables_of(user.pk).filter(game=slug)):
        if table.quick and (seat := table.seat_of(user.pk)) is not None:
            in_play = table.status == "playing" and seat not in table.beaten
            if table.status == "waiting" or (in_play and len(table.holder_ids) > 1):
                return table
    return None


def _find_company(user: User, own: TableState) -> TableState | None:
    """Moves someone who waits alone, with their companions, and gives their new table."""
    if own.status != "waiting" or absence.present(own) - {user.pk}:
        return None
    party = [services.seat_for(user), *(s for s in own.seats if s.added_by == user.pk)]
    avoided = selectors.avoided_by(user.pk)
    for table in selectors.gathering(own.slug):
        fits = table.code != own.code and table.free_seats >= len(party)
        if fits and absence.present(table) and avoided.isdisjoint(table.holder_ids):
            with suppress(Problem), transaction.atomic():
                locked = selectors.lock_tables([own.code, table.code])
                seating.require_waiting(locked[own.code])
                change(own.code, seating.leave_out, user_ids=[user.pk])
                return change(table.code, seating.join, seat=party[0], companions=party[1:])
    return None


def _table_size(game: AnyGame) -> int:
    sizes = range(game.min_players, game.max_players + 1)
    fitting = [size for size in sizes if not game.seating_problem(game.options_type(), size)]
    wanted = game.max_players if game.whole_room else SEATS
    return min(fitting or sizes, key=lambda size: abs(size - wanted))
