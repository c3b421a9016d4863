import io
import sys

import pytest
from django.core.management import CommandError, call_command


def arena(line):
    out = io.StringIO()
    call_command("arena", *line.split(), stdout=out)
    return out.getvalue()


def test_flags_set_the_tables_options_and_the_last_bot_fills_it():
    report = arena(
        "zombie-dice classic TIMID --players 4 --games 8 --goal 5 --teams --no-show-odds"
        " --ending last_chance --expansions school_bus,double_feature"
    )
    assert "8 games, 4 players" in report
    assert (
        '{"goal":5,"ending":"last_chance","tiebreak":"extra_round","teams":true,'
        '"expansions":["double_feature","school_bus"],"show_odds":false}'
    ) in report
    assert [line.split()[:2] for line in report.splitlines()[4:6]] == [
        ["classic", "1"],
        ["TIMID", "3"],
    ]
    assert "A fair share is 25.00%" in report


def test_it_plays_the_card_game_too():
    assert "95% interval" in arena("not-another-zombie-game sensible random --games 4")


def test_a_bot_in_the_current_folder_is_found(tmp_path, monkeypatch):
    (tmp_path / "kitchen_table_bots.py").write_text(
        "def reckless(observation, random):\n    return observation.legal_moves[0]\n"
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    report = arena("zombie-dice kitchen_table_bots:reckless classic --games 6")
    assert report.splitlines()[4].split()[:4] == [
        "kitchen_table_bots:reckless",
        "1",
        "0.0",
        "0.00%",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("chess a b", "invalid choice: 'chess'"),
        ("zombie-dice expert", "seats 2 to 12 players, not 1"),
        ("zombie-dice expert wizard", "Choose from timid, classic, expert"),
        ("zombie-dice expert timid --goal 99", "<= 50"),
        ("zombie-dice expert timid --expansions pirates", "'pirates'"),
        ("zombie-dice expert timid --teams", "even number of players"),
        ("zombie-dice expert timid --players 99999999999", "from 2 .* to 12"),
    ],
)
def test_errors_name_the_cause(line, cause):
    with pytest.raises(CommandError, match=cause):
        arena(line)
