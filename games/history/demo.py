"""Bots' matches, so that a new store has something to look at."""

from itertools import cycle, islice

from django.db import transaction

from games.engine.game import AnyGame
from games.history.models import Match
from games.tables import advice, interventions, services
from games.tables.decide import seating, turns
from games.tables.decide.state import Seat
from games.tables.models import Table

MOST_SEATS = 5


def store_in_use() -> bool:
    """Accounts alone do not count, since a store has an owner before it opens."""
    return Table.objects.exists()


def play_match(game: AnyGame, number: int) -> Match:
    """Takes the same path as any other match. `number` varies the seats and the bots' levels."""
    sizes = range(game.min_players, max(min(game.max_players, MOST_SEATS), game.min_players) + 1)
    seats: tuple[Seat, ...] = ()
    for bot in islice(cycle(game.bots), number, number + sizes[number % len(sizes)]):
        seats += (seating.bot_seat(game, bot.level, beside=seats),)
    with transaction.atomic():
        table = interventions.start(code=services.open_table(game=game.slug, seats=seats).code)
        Match.objects.filter(table_id=table.code).update(demo=True)
    while table.status == "playing":
        move = advice.bot_choice(table)
        table = services.change(table.code, turns.bot_move, version=table.version, move=move)
    interventions.close(code=table.code)
    return Match.objects.get(table_id=table.code)
