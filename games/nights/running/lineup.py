"""A round before its start. Its placements are the truth, and its waiting tables mirror them.

The caller holds the night's lock.
"""

import math
import random
from collections import defaultdict
from collections.abc import Sequence
from itertools import count

from django.utils.translation import gettext as _
from msgspec.structs import replace

from games.engine import registry
from games.nights import selectors
from games.nights.models import Attendee, Night, Placement, Round, RoundTable
from games.nights.planning import pairing, scoring, sharing, table_sizes
from games.nights.running import chores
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
    reason = game.seating_problem(options, sizes[0])
    raise problems.invalid("options", _(reason) if reason else "")


def most_seats(round: Round) -> int:
    legal = legal_sizes(round)
    return max((size for size in legal if size <= table_sizes.LARGEST), default=legal[0])


def require_seatable(round: Round) -> None:
    if (round.finalists or 0) > (most := most_seats(round)):
        raise problems.invalid("finalists", _("A table seats at most %(most)d.") % {"most": most})


def available(evening: Evening) -> list[Attendee]:
    """Those who are here, and not in a match."""
    playing = [table for table in evening.tables if table.status == "playing"]
    busy = {placed.player for table in playing for placed in evening.placed[table.pk]}
    return [a for a in evening.attendees if a.status == "present" and a.pk not in busy]


def contenders_in_play(evening: Evening, finalists: int) -> list[Attendee]:
    """Those in a match who are among the leaders, or would be if they won it."""
    free = {attendee.pk for attendee in available(evening)}
    present = {a.pk: a for a in evening.attendees if a.status == "present"}
    ranked = [tally for tally in evening.standings if tally.player in present]
    chosen = [tally for tally in ranked if tally.player in free][:finalists]
    to_beat = chosen[-1].points if len(chosen) == finalists else -math.inf
    return [
        present[tally.player]
        for tally in ranked
        if tally.player not in free and (tally.final_place or tally.points + scoring.WIN >= to_beat)
    ]


def seat_everyone(night: Night, round: Round) -> None:
    clear(round, night=night)
    evening = selectors.evening(night)
    place_everyone(evening, round, selectors.luck(evening))
    open_tables(night, round)


def place_everyone(evening: Evening, round: Round, luck: sharing.Luck) -> None:
    """Stores who sits where in a round that has no tables yet. It opens none."""
    people = available(evening)
    final = _leaders(evening, people, round)
    parties = _parties([attendee for attendee in people if attendee.pk not in final])
    legal, chance = legal_sizes(round), random.Random()
    rest = pairing.seat(
        parties,
        legal=legal,
        earlier=[
            [placed.player for placed in evening.placed[table.pk]]
            for table in evening.tables
            if evening.stands(table)
        ],
        wanted=round.table_size,
        random=chance,
    )
    rest = sharing.trade(rest, parties, legal=legal, luck=luck, random=chance)
    game = registry.get(round.game)
    options = services.parse_options(game, round.options)
    in_use = {table.number for table in evening.tables if table.status == "playing"}
    numbers = (number for number in count(1) if number not in in_use)
    tables, placements = [], []
    for players in filter(None, [final, *rest]):
        tables.append(RoundTable(round=round, number=next(numbers), is_final=players is final))
        teams = game.teams(options, _seats_for(len(players), legal))
        order = sharing.in_seat_order(players, teams=teams, luck=luck, random=chance)
        placements += [Placement(table=tables[-1], attendee_id=each) for each in order]
    RoundTable.objects.bulk_create(tables)
    Placement.objects.bulk_create(placements)


def open_tables(night: Night, round: Round) -> None:
    tables = round.tables.values_list("pk", flat=True)
    chores.do_each(night, open_table, [{"table_id": table} for table in tables])


def first_players(round: Round, luck: sharing.Luck) -> dict[int, int]:
    """Who begins at each of a draft's tables, by its id."""
    legal, seated, first = legal_sizes(round), defaultdict(list), {}
    placements = Placement.objects.filter(table__round=round).order_by("table__number", "pk")
    for table, player in placements.values_list("table_id", "attendee_id"):
        seated[table].append(player)
    for table, players in seated.items():
        bots = [None] * (_seats_for(len(players), legal) - len(players))
        first[table] = players[sharing.first_seat([*players, *bots], luck)]
    return first


def clear(round: Round, *, night: Night | None = None) -> None:
    """`night` is the locked one, which the caller saves."""
    opened = round.tables.exclude(table=None).values_list("table_id", flat=True)
    chores.do_each(night or round.night, close_table, [{"code": code} for code in opened])
    round.tables.all().delete()


def update(night: Night, attendee: Attendee) -> None:
    """Keeps a draft, if there is one, in step with one person's coming, going or phone."""
    if (round := selectors.draft_of(night)) is None:
        return
    if night.chores and not round.tables.exists():
        return  # It is about to be seated.
    placement = Placement.objects.filter(attendee=attendee, table__round=round).first()
    if placement and attendee.status == "present":
        mirror(placement.table)
    elif placement:
        placement.delete()
        if placement.table.is_final:
            _promote(night, round, placement.table)
        mirror(placement.table)
    elif attendee in available(evening := selectors.evening(night)):
        if attendee.pk in _best(evening, available(evening), round):
            _bring_into_final(evening, round, attendee)
        else:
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


def mirror(table: RoundTable) -> list[Attendee]:
    """Makes the real table's seats those of the draft, and says who has them.

    A table that nobody is left at goes.
    """
    round = table.round
    people = [placement.attendee for placement in table.placements.select_related("attendee__user")]
    if not people:
        if table.code:
            interventions.close(code=table.code)
        table.delete()
        return people
    seats = _seats(round, people)
    # A draft that was left for hours has closed as idle.
    if table.code and table_selectors.locked_table(table.code).status == "waiting":
        services.change(table.code, _reseat, seats=seats)
        return people
    table.table_id = services.open_table(
        game=round.game,
        options=round.options,
        seats=seats,
        visibility="public" if round.night.listed else "private",
        turn_seconds=round.turn_seconds,
        night=round.night.code,
    ).code
    table.save()
    return people


@chores.chore
def open_table(night: Night, *, table_id: int) -> None:
    """Unless someone's coming or going has opened it meanwhile, or done away with it."""
    for table in RoundTable.objects.filter(pk=table_id, table=None).select_related("round__night"):
        mirror(table)


@chores.chore
def close_table(night: Night, *, code: str) -> None:
    interventions.close(code=code)


def _leaders(evening: Evening, people: list[Attendee], round: Round) -> list[int]:
    if not round.finalists:
        return []
    require_seatable(round)
    if not any(tally.played for tally in evening.standings):
        raise Problem("no_standings", _("Play a round first: a final needs leaders."))
    return _best(evening, people, round)


def _best(evening: Evening, people: list[Attendee], round: Round) -> list[int]:
    here = {attendee.pk for attendee in people}
    ranked = [tally.player for tally in evening.standings if tally.player in here]
    return ranked[: round.finalists or 0]


def _promote(night: Night, round: Round, final: RoundTable) -> None:
    """The best of the others takes a seat that a finalist has left."""
    others = Placement.objects.filter(table__round=round, table__is_final=False)
    placements = {placement.attendee_id: placement for placement in others}
    ranked = [tally.player for tally in selectors.evening(night).standings]
    if best := next((placements[player] for player in ranked if player in placements), None):
        source, best.table = best.table, final
        best.save()
        mirror(source)


def _bring_into_final(evening: Evening, round: Round, leader: Attendee) -> None:
    """A leader who comes back before the start takes the seat of the last finalist."""
    night = evening.night
    if (final := round.tables.filter(is_final=True).first()) is None:
        return _admit(night, round, leader)
    ranked = [tally.player for tally in evening.standings]
    seated = sorted(final.placements.all(), key=lambda each: ranked.index(each.attendee_id))
    displaced = seated[-1] if len(seated) >= (round.finalists or 0) else None
    if displaced:
        displaced.delete()
    Placement.objects.create(table=final, attendee=leader)
    mirror(final)
    if displaced:
        _admit(night, round, displaced.attendee)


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


def _seats_for(people: int, legal: Sequence[int]) -> int:
    return min(size for size in legal if size >= people)


def _seats(round: Round, people: list[Attendee]) -> list[Seat]:
    game = registry.get(round.game)
    lenders = [] if game.has_secrets else [attendee for attendee in people if attendee.has_phone]
    seats = [_seat(attendee, lenders) for attendee in people]
    size = _seats_for(len(people), legal_sizes(round))
    while len(seats) < size:
        seats.append(bot_seat(game, None, beside=tuple(seats)))
    return seats


def _seat(attendee: Attendee, lenders: list[Attendee]) -> Seat:
    holder: Attendee | None = attendee
    if not attendee.has_phone:
        holder = max(lenders, key=lambda lender: _related(attendee, lender), default=None)
    return replace(
        services.seat_for(attendee.user),
        name=attendee.name,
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
