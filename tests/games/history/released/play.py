"""Plays the matches in `results.jsonl.gz`, most of which the first release stored wrongly.

It was run by that release's `manage.py shell`, on an empty store, and followed by its `backup`.
Each match is known by the name of its first player.
"""

from datetime import timedelta
from random import Random

from django.utils import timezone

from games.accounts.services import create_guest
from games.engine import codec
from games.history import ledger
from games.history.services import void_match
from games.tables import services, staff, turns

DICE, CARDS, SHORT = "zombie-dice", "not-another-zombie-game", {"goal": 5}


def start(names, game=DICE, *, child=False, bots=0, **settings):
    users = [create_guest(display_name=name) for name in names]
    code = services.create_table(user=users[0], game=game, **settings).code
    for user in users[1:]:
        services.join_table(code=code, user=user)
    if child:
        services.add_companion(code=code, user=users[0], name="Child")
    for _ in range(bots):
        services.add_bot(code=code, user=users[0])
    return staff.start(code=code, first_seat=0), users


def play(table, until=lambda table: False, *, clock=None, greedy=None):
    """The clock moves for the seat `clock`. The seat `greedy` rolls until it is shot."""
    while table.status == "playing" and not until(table):
        seat, moves = table.seats[table.to_act], table.game.legal_moves(table.play)
        move = moves[-1] if table.slug == DICE else Random(table.version).choice(moves)
        move = moves[0] if table.to_act == greedy else move
        if table.to_act == clock:
            table = services.change(table.code, time_out)
        elif seat.played_by_bot:
            table = services.change(table.code, turns.bot_move, version=table.version, move=move)
        else:
            asked = {"version": table.version, "move": codec.to_json_value(move)}
            table = services.change(table.code, turns.player_move, user_id=seat.holder_id, **asked)
    return table


def time_out(draft):
    draft.set(deadline=timezone.now() - timedelta(seconds=1))
    draft.set_seat(draft.table.to_act, missed_clocks=0)
    turns.time_out(draft)


def first_eaten(names, **settings):
    """A card match that goes on after its first player was eaten, and has left."""
    while True:
        table, users = start(names, CARDS, **settings)
        table = play(table, lambda table: table.play.eliminated)
        if table.play.eliminated == (0,):
            return services.leave_table(code=table.code, user=users[0])
        void_match(match_id=table.match_id)
        staff.close(code=table.code)


table, (parent,) = start(["Parent"], child=True)
services.leave_table(code=table.code, user=parent)

table, (parent,) = start(["Staying parent"], child=True)
services.kick(code=table.code, user=parent, seat=1)

play(first_eaten(["Eaten", "Ben", "Cy"]))
first_eaten(["Eaten among bots"], bots=2)

table, _ = start(["Stood in for", "Dee"], options=SHORT)
play(staff.hand_to_bot(code=table.code, seat=0), greedy=1)

table, _ = start(["Timed out", "Eve"], options=SHORT, turn_seconds=30)
play(table, clock=0, greedy=1)

table, _ = start(["Partner", "Fay", "Gus", "Hal"], options={**SHORT, "teams": True})
play(table, lambda table: table.play.scores[0], greedy=1)
staff.call_time(code=table.code)

table, (winner, leaver) = start(["Walkover", "Ida"])
for _ in range(6):
    services.leave_table(code=table.code, user=leaver)
    services.reopen(code=table.code, user=winner)
    services.join_table(code=table.code, user=leaver)
    staff.start(code=table.code)
staff.close(code=table.code)

ledger.finish()
