"""How the suite is run: on how many workers, which tests are quick, and what a skip means."""

import os
from collections import Counter

import pytest

MOST_WORKERS = 6
DATABASE_FIXTURES = {"db", "transactional_db", "server", "new_server", "_django_db_helper"}
PROCESS_FIXTURES = {"server", "new_server", "real_parts"}
SLOW_FOLDERS = {
    "browser",
    "clients",
    "compatibility",
    "config",
    "contract",
    "faults",
    "limits",
    "robustness",
}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if a test is skipped")


@pytest.hookimpl(tryfirst=True)
def pytest_xdist_auto_num_workers(config):
    """One more than the cores, since tests wait for servers. Named files need no workers."""
    if "PYTEST_XDIST_AUTO_NUM_WORKERS" in os.environ:
        return None
    if any(".py" in named for named in config.option.file_or_dir):
        return 0
    return min((os.cpu_count() or 1) + 1, MOST_WORKERS)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        folder = item.path.relative_to(config.rootpath / "tests").parts[0]
        fixtures = set(item.fixturenames)
        if folder == "browser":
            item.add_marker("browser")
        elif "real_parts" in fixtures:
            item.add_marker("real_parts")
        elif folder == "clients":
            pass  # Generated code is the same on either database.
        elif item.get_closest_marker("django_db") or fixtures & DATABASE_FIXTURES:
            item.add_marker("service")
        is_slow = folder in SLOW_FOLDERS or item.get_closest_marker("slow")
        if not (is_slow or fixtures & PROCESS_FIXTURES):
            item.add_marker("quick")


def pytest_terminal_summary(terminalreporter):
    skipped = terminalreporter.stats.get("skipped", [])
    reasons = Counter(report.longrepr[2].removeprefix("Skipped: ") for report in skipped)
    if reasons:
        terminalreporter.section("what was skipped, and how to get it")
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{count:5} {reason}")


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.option.no_skips and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
