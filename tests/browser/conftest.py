import contextlib

import pytest

from tests.support.browser import Chromium, Devices, Wifi


@pytest.fixture(scope="session")
def chromium():
    with contextlib.closing(Chromium()) as browser:
        yield browser


@pytest.fixture
def devices(chromium, server):
    """Opens phones, laptops and TVs on `server`, and fails the test if any of them complains."""
    with chromium.in_use(), contextlib.closing(Devices(chromium, server.url)) as opened:
        yield opened


@pytest.fixture
def wifi(server):
    with contextlib.closing(Wifi(server.url)) as link:
        yield link
