import math
from types import SimpleNamespace

import pytest
import wakepy

from config.upkeep import awake


@pytest.fixture
def held_after(monkeypatch):
    """Runs the watch over these looks, and says after each whether sleep was held off."""
    clock = SimpleNamespace(monotonic=lambda: clock.now, now=0)
    monkeypatch.setattr(awake, "time", clock)
    monkeypatch.setattr(awake, "_used_at", -math.inf)

    def run(*looks):
        looks, held = list(looks), []

        def wait(seconds):
            held.append(wakepy.modecount() > 0)
            if not looks:
                return True
            clock.now, sockets = looks.pop(0)
            monkeypatch.setattr(awake.sockets, "open_sockets", sockets)
            return False

        awake.watch(SimpleNamespace(wait=wait))
        return held[1:]

    return run


def test_the_computer_stays_awake_from_the_first_socket_until_long_after_the_last(
    held_after, monkeypatch
):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    later = 20 + awake.QUIET_SECONDS
    held = held_after((10, set()), (20, {"phone"}), (later - 1, set()), (later, set()))
    assert held == [False, True, True, False]


def test_a_computer_that_cannot_be_kept_awake_is_reported_once(held_after, monkeypatch, caplog):
    monkeypatch.setenv("WAKEPY_FORCE_FAILURE", "1")
    held_after((10, {"phone"}), (20, {"phone"}))
    assert caplog.text.count("cannot be kept awake") == 1
