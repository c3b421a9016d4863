"""Matches for tests, played through the tables' own services."""

from random import Random

from games.engine import codec
from games.history.models import Career, Match, Rating
from games.history.stats import ledger
from games.tables import interventions, services
from games.tables.decide import turns
from tests.support.players import DICE


def start(users, game=DICE, **settings):
    seats = [services.seat_for(user) for user in users]
    table = services.open_table(game=game, seats=seats, host_id=users[0].pk, **settings)
    return interventions.start(code=table.code, first_seat=0)


def move(table, users, *, times=1_000):
    """Random moves, until the match is over or there have been that many."""
    while table.status == "playing" and (times := times - 1) >= 0:
        chosen = Random(table.version).choice(table.game.legal_moves(table.play))
        table = services.change(
            table.code,
            turns.player_move,
            user_id=users[table.to_act].pk,
            version=table.version,
            move=codec.to_json_value(chosen),
        )
    return table


def stored(table):
    return Match.objects.get(uuid=table.match_id)


def played(users, game=DICE, **settings):
    return stored(move(start(users, game, **settings), users))


def walkover(users, game=DICE, **settings):
    """A quick match that ends in this order, since the others leave."""
    table = start(users, game, **settings)
    for user in reversed(users[1:]):
        services.leave_table(code=table.code, user=user)
    return stored(table)


def figures(users):
    """All that is derived from matches, by each user's place in this list."""
    ledger.finish()
    careers = Career.objects.order_by("game").values(
        "game", "wins", "losses", "draws", "totals", "bests"
    )
    ratings = Rating.objects.order_by("game", "season").values(
        "game", "season", "mu", "sigma", "points", "matches", "wins"
    )
    return [(list(careers.filter(user=user)), list(ratings.filter(user=user))) for user in users]
