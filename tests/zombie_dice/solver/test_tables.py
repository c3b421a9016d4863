"""The shipped file is what the dice give."""

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from zombie_dice.solver import build, duel, tables


def test_every_value_of_the_duel_is_a_fixed_point():
    shipped = duel.shipped()
    for first, second in duel.pairs(duel.FARTHEST):
        for place in (0, 1):
            solved = shipped.turn_value(place, first, second)
            assert shipped.race[place, first, second] == pytest.approx(solved, abs=1e-6)
    chases = [shipped.turn_value(1, -lead, 0) for lead in range(len(shipped.chase))]
    assert shipped.chase == pytest.approx(chases, abs=1e-6)
    assert shipped.tiebreak == pytest.approx(shipped.turn_value(0, 0, 0), abs=1e-6)


def test_the_command_rebuilds_the_file(tmp_path, monkeypatch):
    # The corner nearest the goal depends on nothing else, and the test above covers the rest.
    monkeypatch.setattr(duel, "FARTHEST", 3)
    call_command("solve_dice", output=tmp_path / "tables.npz", verbosity=0)
    with np.load(tmp_path / "tables.npz") as rebuilt, np.load(tables.PATH) as shipped:
        assert set(rebuilt) == set(shipped)
        assert len(rebuilt) == 3 + 3 * len(build.DICE_SETS)
        for name in rebuilt:
            expected = shipped[name][:, :4, :4] if name == "duel" else shipped[name]
            np.testing.assert_allclose(rebuilt[name], expected, atol=1e-6, err_msg=name)


def test_the_command_refuses_a_place_that_it_cannot_write_before_it_computes(tmp_path):
    with pytest.raises(CommandError, match="folder that exists"):
        call_command("solve_dice", output=tmp_path / "missing" / "tables.npz")
