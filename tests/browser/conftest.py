import contextlib

import pytest

from tests.support.browser import LINK_IS_DOWN, Chromium, Devices, NoBrowser, Wifi


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Gives all skips one place, so that the summary states each reason once."""
    report = yield
    if report.skipped and isinstance(report.longrepr, tuple):
        report.longrepr = (__file__, 1, report.longrepr[2])
    return report


@pytest.fixture(scope="session", autouse=True)
def chromium():
    """Comes before every other fixture, so that no server starts for tests that will skip."""
    try:
        browser = Chromium()
    except NoBrowser as missing:
        pytest.skip(str(missing))
    with contextlib.closing(browser):
        yield browser


@pytest.fixture
def devices(chromium, server):
    """Opens phones, laptops and TVs on `server`, and fails the test if any of them complains."""
    with chromium.in_use(), contextlib.closing(Devices(chromium, server.url)) as opened:
        yield opened


@pytest.fixture
def wifi(server, devices):
    devices.allow(LINK_IS_DOWN)
    with contextlib.closing(Wifi(server.url)) as link:
        yield link
