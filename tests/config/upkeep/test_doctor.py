import io
import shutil

import pytest
from django.core.management import call_command

from config.upkeep import notes
from tests.support import parts

pytestmark = pytest.mark.xdist_group("talkative")


def test_a_running_server_has_its_first_backup_and_is_well(talkative):
    parts.wait_until(lambda: list(talkative.data_dir.glob("backups/*-first-*.gz")), what="a backup")
    said = talkative.manage("doctor").stdout
    for words in ("live updates work", "live connections", "is free", "last backup", "All is well"):
        assert words in said


def test_each_problem_comes_with_what_to_do(computer, db, tmp_path, monkeypatch):
    notes.change(host="0.0.0.0", port=parts.free_port(), most_sockets=160, former_url="http://old")
    low = shutil.disk_usage(tmp_path)._replace(free=10**6)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: low)
    with pytest.raises(SystemExit, match="5 things need fixing"):
        call_command("doctor", stdout=(output := io.StringIO()))
    said = " ".join(output.getvalue().split())
    for advice in ("Start it", "Print them again", "ulimit -n", "Make room", "no backup yet"):
        assert advice in said
