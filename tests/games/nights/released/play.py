"""Plays the nights in `nights.jsonl.gz`, most of which the first release scored wrongly.

It was run by that release's `manage.py shell`, on an empty store, and followed by its `backup`.
"""

from games.accounts.services import create_guest, create_member
from games.engine import codec
from games.nights import attendance, rounds, services
from games.tables import selectors, turns
from games.tables import services as tables

host = create_member(username="hana", is_helper=True)


def start(name, **round):
    night = services.create_night(by=host, name=name)
    for player in ("Ana", "Bo", "Cy", "Di"):
        attendance.check_in(code=night.code, user=create_guest(display_name=player))
    made = rounds.create_round(code=night.code, by=host, game="zombie-dice", table_size=4, **round)
    return night, selectors.get_table(made.tables.get().code)


def move(table):
    asked = codec.to_json_value(table.game.legal_moves(table.play)[-1])
    user_id = table.seats[table.to_act].user_id
    return tables.change(
        table.code, turns.player_move, user_id=user_id, version=table.version, move=asked
    )


def all_but_ana_give_up(table):
    for seat in table.seats:
        if seat.name != "Ana":
            tables.remove_person(code=table.code, user_id=seat.user_id)


night, table = start("Played out", options={"goal": 5})
while table.status == "playing":
    table = move(table)

night, table = start("Forfeits")
all_but_ana_give_up(move(table))

night, table = start("Forfeits at once")
all_but_ana_give_up(table)

night, table = start("No move")
services.end_night(code=night.code, by=host)
