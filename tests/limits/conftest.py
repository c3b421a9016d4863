import itertools
import re
import sys
from pathlib import Path

import psutil
import pytest

from games.web import limits
from tests.config.migrated import migrated
from tests.limits import one_window
from tests.support.players import started
from tests.support.server import Server

# Threads' stacks count towards it, 8 MB each.
HEADROOM = 192 * 2**20
# Other systems do not hold a process to the cap.
ON_LINUX = sys.platform == "linux"


@pytest.fixture(autouse=True)
def _one_window(monkeypatch):
    monkeypatch.setattr(limits, "time", one_window.CLOCK)


@pytest.fixture(scope="session")
def _capped_process(tmp_path_factory):
    server = Server(migrated(tmp_path_factory.mktemp("capped")), GAMENIGHT_TRUSTED_PROXIES=1)
    server.command[1:2] = ["-m", one_window.__name__]
    with server:
        server.staff = server.owner()
        if ON_LINUX:
            process = psutil.Process(server.process.pid)
            cap = process.memory_info().data + HEADROOM
            process.rlimit(psutil.RLIMIT_DATA, (cap, cap))
        server.headroom = HEADROOM
        yield server


def peak_memory(server):
    if not ON_LINUX:
        return 0
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return 1024 * int(re.search(r"VmHWM:\s*(\d+)", status)[1])


@pytest.fixture
def capped(_capped_process):
    """A real server with its limits on and its memory capped, which must still serve afterwards."""
    server = _capped_process
    logged, peak = len(server.log), peak_memory(server)
    yield server
    # Twisted survives a MemoryError by dropping the connection, so serving on proves too little.
    assert peak_memory(server) - peak < HEADROOM / 3
    ana, ben = server.guest("Ana"), server.guest("Ben")
    code = started([ana, ben])
    with ben.watch(code) as socket:
        version = ana.move(code)["version"]
        socket.until(lambda table: table["version"] == version)
    assert "Traceback" not in server.log[logged:], server.log[logged:]


_addresses = (f"192.0.2.{number}" for number in itertools.count(1))


@pytest.fixture
def elsewhere():
    """Headers as the proxy sets them for an address that no other test has."""
    return {"X-Forwarded-For": next(_addresses)}
