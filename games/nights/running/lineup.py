"""A round before its start. Its placements are the truth, and its waiting tables mirror them.

The caller holds the night's lock.
"""

import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from django.utils.translation import gettext as _

from games.engine import registry
from games.nights import selectors
from games.nights.models import Attendee, Night, Placement, Round, RoundTable
from games.nights.planning import pairing, table_sizes
from games.nights.selectors import Evening
from games.tables import interventions, services
from games.tables import selectors as table_selectors
from games.tables.decide import events
from games.tables.decide.draft import Draft
from games.tables.decide.seating import bot_seat
from games.tables.decide.state import Seat
from games.tables.decide.turns import MISSED_CLOCKS_BEFORE_BOT
from games.web import problems
from games.web.problems import Problem


def legal_sizes(round: Round) -> list[int]:
    game = registry.get(round.game)
    options = services.parse_options(game, round.options)
    sizes = range(game.min_players, game.max_players + 1)
    if legal := [size for size in sizes if not game.seating_problem(options, size)]:
        return legal
    raise problems.invalid("options", _(game.seating_problem(options, sizes[0]) or ""))


def most_seats(round: Round) -> int:
    legal = legal_sizes(round)
    return max((size for size in legal if size <= table_sizes.LARGEST), default=legal[0])


def available(evening: Evening) -> list[Attendee]:
    """Those who are here, and not in a match."""
    playing = [table for table in evening.tables if table.status == "playing"]
    busy = {placed.player for table in playing for placed in evening.placed[table.pk]}
    return [a for a in evening.attendees if a.status == "present" and a.pk not in busy]


def seat_everyone(night: Night, round: Round) -> None:
    clear(round)
    evening = selectors.evening(night)
    people = available(evening)
    final = _leaders(evening, people, round)
    rest = pairing.seat(
        _parties([attendee for attendee in people if attendee.pk not in final]),
        legal=legal_sizes(round),
        earlier=[
            [placed.player for placed in evening.placed[table.pk]]
            for table in evening.tables
            if evening.stands(table)
        ],
        wanted=round.table_size,
        random=random.Random(),
    )
    in_use = {table.number for table in evening.tables if table.status == "playing"}
    numbers = (number for number in count(1) if number not in in_use)
    for players in filter(None, [final, *rest]):
        table = round.tables.create(number=next(numbers), is_final=players is final)
        Placement.objects.bulk_create(Placement(table=table, attendee_id=each) for each in players)
        mirror(table)


def clear(round: Round) -> None:
    for table in round.tables.all():
        interventions.close(code=table.code)
    round.tables.all().delete()


def update(night: Night, attendee: Attendee) -> None:
    """Keeps a draft, if there is one, in step with one person's coming, going or phone."""
    if (round := selectors.draft_of(night)) is None:
        return
    placement = Placement.objects.filter(attendee=attendee, table__round=round).first()
    if placement:
        if attendee.status != "present":
            placement.delete()
        mirror(placement.table)
    elif attendee in available(selectors.evening(night)):
        _admit(night, round, attendee)


def move(round: Round, attendee: Attendee, target: RoundTable, *, swap: Attendee | None) -> None:
    placements = {p.attendee_id: p for p in Placement.objects.filter(table__round=round)}
    if (placement := placements.get(attendee.pk)) is None:
        raise problems.invalid("player", _("That player has no seat in this round."))
    source = placement.table
    if source == target:
        return
    if swap:
        other = placements.get(swap.pk)
        if other is None or other.table_id != target.pk:
            raise problems.invalid("swap_with", _("That player is not at that table."))
        other.table = source
        other.save()
    elif target.placements.count() >= most_seats(round):
        raise Problem("table_full", _("That table is full. Swap two players instead."))
    placement.table = target
    placement.save()
    mirror(source)
    mirror(target)


def mirror(table: RoundTable) -> None:
    """Makes the real table's seats those of the draft. A table that nobody is left at goes."""
    round = table.round
    people = [placement.attendee for placement in table.placements.select_related("attendee")]
    if not people:
        interventions.close(code=table.code)
        table.delete()
        return
    seats = _seats(round, people)
    # A draft that was left for hours has closed as idle.
    if table.code and table_selectors.locked_table(table.code).status == "waiting":
        services.change(table.code, _reseat, seats=seats)
        return
    table.table_id = services.open_table(
        game=round.game,
        options=round.options,
        seats=seats,
        visibility="public" if round.night.listed else "private",
        turn_seconds=round.turn_seconds,
        night=round.night.code,
    ).code
    table.save()


def _leaders(evening: Evening, people: list[Attendee], round: Round) -> list[int]:
    if not round.finalists:
        return []
    if not any(tally.played for tally in evening.standings):
        raise Problem("no_standings", _("Play a round first: a final needs leaders."))
    if round.finalists > (most := most_seats(round)):
        raise problems.invalid("finalists", _("A table seats at most %(most)d.") % {"most": most})
    here = {attendee.pk for attendee in people}
    return [tally.player for tally in evening.standings if tally.player in here][: round.finalists]


def _parties(people: list[Attendee]) -> list[table_sizes.Party]:
    parties = defaultdict(list)
    for attendee in people:
        parties[attendee.family.casefold() or attendee.pk].append(attendee.pk)
    return [tuple(party) for party in parties.values()]


def _admit(night: Night, round: Round, attendee: Attendee) -> None:
    """With their family, else in a bot's place, else at the smallest table."""
    legal, most = legal_sizes(round), most_seats(round)
    choices = []
    for table in round.tables.filter(is_final=False).prefetch_related("placements__attendee"):
        there = [placement.attendee for placement in table.placements.all()]
        if len(there) < most:
            merit = (not any(_related(attendee, a) for a in there), len(there) in legal, len(there))
            choices.append((merit, table))
    if not choices:
        return seat_everyone(night, round)
    table = min(choices, key=lambda choice: choice[0])[1]
    Placement.objects.create(table=table, attendee=attendee)
    mirror(table)


def _related(one: Attendee, other: Attendee) -> bool:
    return bool(one.family) and one.family.casefold() == other.family.casefold()


def _seats(round: Round, people: list[Attendee]) -> list[Seat]:
    game = registry.get(round.game)
    lenders = [] if game.has_secrets else [attendee for attendee in people if attendee.has_phone]
    seats = [_seat(attendee, lenders) for attendee in people]
    size = min(size for size in legal_sizes(round) if size >= len(people))
    while len(seats) < size:
        seats.append(bot_seat(game, None, beside=tuple(seats)))
    return seats


def _seat(attendee: Attendee, lenders: list[Attendee]) -> Seat:
    holder: Attendee | None = attendee
    if not attendee.has_phone:
        holder = max(lenders, key=lambda lender: _related(attendee, lender), default=None)
    return Seat(
        attendee.name,
        user_id=attendee.user_id,
        holder_id=(holder or attendee).user_id,
        # Someone who never comes costs their table one clock. Without any phone a bot starts for
        # them, as if the clock had won the seat, so that a lent one takes it back by connecting.
        missed_clocks=MISSED_CLOCKS_BEFORE_BOT - (holder is not None),
        stand_in=holder is None,
    )


def _reseat(draft: Draft, *, seats: Sequence[Seat]) -> None:
    old = draft.table.seats
    kept = 0
    while kept < min(len(old), len(seats)) and old[kept] == seats[kept]:
        kept += 1
    for number in reversed(range(kept, len(old))):
        draft.emit(events.Left(number))
    draft.set(seats=old[:kept])
    for seat in seats[kept:]:
        draft.add_seat(seat)
