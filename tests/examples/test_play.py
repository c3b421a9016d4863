import subprocess
import sys

import pytest

from tests.support.players import CARDS, DICE
from tests.support.server import ROOT


@pytest.mark.parametrize("game", [DICE, CARDS])
def test_the_example_client_plays_a_match(server, game):
    command = [sys.executable, ROOT / "examples" / "play.py", server.url, game]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] in ("Result: {'ranks': [1, 2]}", "Result: {'ranks': [2, 1]}")
