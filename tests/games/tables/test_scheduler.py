from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from django.utils import timezone

from games.engine import registry
from games.tables import public, scheduler, selectors
from games.tables.models import Table
from tests.support.parts import wait_until
from tests.support.players import CARDS, DICE, started

HOURS = timedelta(hours=3)


def let_time_pass(code):
    """Runs the scheduler at the table's due time."""
    return scheduler.run_due(selectors.get_table(code).due_at)


def event_types(player, code):
    return [event["type"] for event in player.events(code)]


def lose_seat_to_the_clock(code, present):
    while not selectors.get_table(code).seats[0].stand_in:
        if selectors.get_table(code).to_act == 0:
            let_time_pass(code)
        else:
            present.move(code)


def test_a_clock_makes_the_safe_move_once_and_not_early(api):
    ana, ben = api.guests(2)
    code = started([ana, ben], turn_seconds=30)
    table = ana.table(code)
    deadline = datetime.fromisoformat(table["deadline"])
    assert deadline == selectors.get_table(code).changed_at + timedelta(seconds=30)
    assert scheduler.run_due(deadline - timedelta(milliseconds=1)) == 0
    assert scheduler.run_due(deadline) == 1
    assert scheduler.run_due(deadline) == 0
    assert [e["type"] for e in ana.events(code, table["version"])][:2] == ["timed_out", "rolled"]


def test_after_three_missed_clocks_a_bot_plays_until_the_person_returns(api):
    ana, ben = api.guests(2)
    code = started([ana, ben], turn_seconds=5, options={"goal": 50})
    lose_seat_to_the_clock(code, ben)
    assert event_types(ana, code).count("timed_out") == 3
    while ben.table(code)["to_act"] == 1:
        ben.move(code)
    assert ana.table(code)["deadline"] is None
    let_time_pass(code)
    assert selectors.match_records(selectors.get_table(code))[-1].action.by == "bot"
    assert not selectors.get_table(code).rated

    table = ana.do(code, "return")
    assert not table["seats"][0]["stand_in"]
    assert table["deadline"] is not None


def test_a_move_takes_the_seat_back_and_forgives_missed_clocks(api):
    ana, ben = api.guests(2)
    code = started([ana, ben], turn_seconds=5, options={"goal": 50})
    lose_seat_to_the_clock(code, ben)
    while ben.table(code)["to_act"] == 1:
        ben.move(code)
    ana.move(code)
    seat = selectors.get_table(code).seats[0]
    assert (seat.stand_in, seat.missed_clocks) == (False, 0)


def test_a_real_clock_runs_out_and_reconnecting_takes_the_seat_back(server):
    ana, ben = server.guest("Ana"), server.guest("Ben")
    code = started([ana, ben], turn_seconds=5, options={"goal": 50})
    server.shell(
        "from games.tables import services\nfrom games.tables.decide import turns\n"
        "def miss_two(draft): draft.set_seat(0, missed_clocks=2); turns.reset_clock(draft)\n"
        f"services.change('{code}', miss_two)"
    )
    wait_until(lambda: ben.table(code)["seats"][0]["stand_in"])
    ana.watch(code).until(lambda table: not table["seats"][0]["stand_in"])


def test_other_changes_buy_the_player_no_time(api):
    ana, ben, cy = api.guests(3)
    code = started([ana, ben, cy], turn_seconds=30)
    deadline = ana.table(code)["deadline"]
    public.rename_player(code=code, user_id=selectors.get_table(code).host_id, name="Anna")
    assert cy.do(code, "leave")["deadline"] == deadline


def test_a_paused_clock_does_not_run_out(api):
    ana, ben = api.guests(2)
    code = started([ana, ben], turn_seconds=5)
    assert public.set_paused(code=code, paused=True).deadline is None
    assert scheduler.run_due(timezone.now() + timedelta(minutes=10)) == 0
    assert ana.move(code)["deadline"] is None
    resumed = public.set_paused(code=code, paused=False)
    assert resumed.deadline == resumed.changed_at + timedelta(seconds=5)


def test_after_an_outage_only_running_clocks_start_again(api):
    players = api.guests(2)
    timed, untimed = (selectors.get_table(started(players, turn_seconds=s)) for s in (30, None))
    scheduler.reset_clocks()
    assert selectors.get_table(timed.code).deadline > timed.deadline
    assert selectors.get_table(untimed.code) == untimed


@pytest.mark.parametrize("game", [DICE, CARDS])
def test_bots_of_every_level_play_a_match_to_its_end(api, game):
    ana = api.guest()
    code = ana.create(game, options={"goal": 5} if game == DICE else {})
    for bot in registry.get(game).bots:
        ana.do(code, "bots", level=bot.level)
    ana.do(code, "start")
    public.hand_to_bot(code=code, seat=0)
    while selectors.get_table(code).status == "playing":
        assert let_time_pass(code) == 1
    assert 1 in ana.table(code)["result"]["ranks"]


def test_a_failing_bot_makes_the_safe_move(api, monkeypatch, caplog):
    game = registry.get(DICE)
    broken = replace(game.bots[0], choose=lambda observation, random: 1 / 0)
    monkeypatch.setattr(type(game), "bot", lambda self, level: broken)
    ana = api.guest()
    code = ana.create()
    ana.do(code, "bots")
    ana.do(code, "start", first_seat=1)
    let_time_pass(code)
    assert "rolled" in event_types(ana, code)
    assert "ZeroDivisionError" in caplog.text


def test_a_table_that_crashes_is_postponed_and_blocks_no_other(api):
    players = api.guests(2)
    broken, sound = (started(players, turn_seconds=5) for _ in range(2))
    Table.objects.filter(code=broken).update(state="{}")
    later = timezone.now() + timedelta(seconds=6)
    assert scheduler.run_due(later) == 2
    assert scheduler.run_due(later) == 0
    assert "timed_out" in event_types(players[0], sound)


def test_idle_tables_close_unless_a_player_is_connected(api):
    players = api.guests(2)
    waiting, playing, attended = players[0].create(), started(players), started(players)
    later = timezone.now() + HOURS
    scheduler.mark_attended([attended], later - timedelta(minutes=1))
    scheduler.run_due(later)
    assert [selectors.get_table(code).status for code in (waiting, playing, attended)] == [
        "closed",
        "closed",
        "playing",
    ]
    assert players[0].events(playing)[-1]["reason"] == "idle"
    assert scheduler.run_due(later) == 0
    scheduler.run_due(later + HOURS)
    assert selectors.get_table(attended).status == "closed"


def test_a_table_is_looked_at_on_the_minute_but_closes_only_when_it_has_been_idle(api):
    ana, ben = api.guests(2)
    code = started([ana, ben])
    Table.objects.filter(code=code).update(seen_at=timezone.now() - HOURS)
    ana.move(code)
    table = selectors.get_table(code)
    idle_at = table.changed_at + table.patience
    assert Table.objects.get(code=code).due_at == idle_at.replace(second=0, microsecond=0)
    scheduler.run_due(idle_at - timedelta(microseconds=1))
    assert selectors.get_table(code).status == "playing"
    scheduler.run_due(idle_at)
    assert selectors.get_table(code).status == "closed"
