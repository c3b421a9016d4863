from importlib import import_module

import pytest
from django.core.management import CommandError
from django.dispatch import Signal

from config import wiring
from games.accounts import signals
from games.history import receivers
from tests.support.server import ROOT


def test_a_missing_receiver_stops_the_start():
    wiring.require_receivers()
    signals.erasing.disconnect(receivers.erasing)
    try:
        with pytest.raises(CommandError, match=r"history.receivers must receive .*:erasing"):
            wiring.require_receivers()
    finally:
        signals.erasing.connect(receivers.erasing)


def test_the_table_has_every_signal_and_every_app_that_receives_it():
    found = {}
    for path in sorted(ROOT.glob("games/*/signals.py")):
        module = f"{path.parent.name}.signals"
        for name, value in vars(import_module(f"games.{module}")).items():
            if isinstance(value, Signal):
                found[f"{module}:{name}"] = sorted(wiring.receiving_apps(f"{module}:{name}"))
    assert {signal: sorted(apps) for signal, apps in wiring.NEEDED.items()} == found
