"""Installed away from the checkout, with no development package, `gamenight serve` is whole."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.support.players import CARDS, DICE, ok
from tests.support.server import ROOT, Server

pytestmark = pytest.mark.xdist_group("install")

UV = os.environ.get("UV") or shutil.which("uv")
PAGES = ["/", f"/rules/{DICE}/", f"/rules/{CARDS}/", "/admin/login/", "/api/v1/docs/"]
OPENING = {
    "scores": [0, 0],
    "seat": 0,
    "brains": 0,
    "cup": {"green": 6, "yellow": 4, "red": 3},
    "footsteps": {"green": 0, "yellow": 0, "red": 0},
    "shotguns": {"green": 0, "yellow": 0, "red": 0},
}


def uv(*arguments):
    done = subprocess.run([UV, *arguments], capture_output=True, text=True, cwd=ROOT, check=False)
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    if not UV:
        pytest.skip("Needs uv: see https://docs.astral.sh/uv/.")
    folder = tmp_path_factory.mktemp("environment")
    uv("venv", "--python", sys.executable, folder)
    return folder


def built_wheel(folder):
    uv("build", "--wheel", "--out-dir", folder)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (ROOT / ".git").exists():
        pytest.skip("This is not a git checkout.")
    return f"gamenight @ git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [built_wheel, git_url])
def test_the_installed_command_serves_everything(environment, source, tmp_path):
    uv("pip", "install", "--python", environment, "--reinstall-package=gamenight", source(tmp_path))
    home = {"HOME": tmp_path, "XDG_DATA_HOME": "", "GAMENIGHT_DATA_DIR": "", "PYTHONPATH": ""}
    server = Server(tmp_path / "log", GAMENIGHT_EXTRA_GAMES="", **home)
    server.command[:2], server.cwd = [environment / "bin" / "gamenight"], tmp_path
    with server:
        player = server.guest()
        code = player.create()
        assets = set()
        for path in [*PAGES, f"/t/{code}/tv/"]:
            page = player.http.get(path)
            assert page.status_code == 200, path
            assets.update(re.findall(r'"(/static/[^"#]+\.\w+)', page.text))
        assert len(assets) > 10
        for path in assets:
            assert player.http.get(path).status_code == 200, path
        assert ok(player.post(f"games/{DICE}/analysis/", position=OPENING))["exact"] is True
        player.do(code, "bots")
        with player.watch(code) as socket:
            player.do(code, "start")
            assert socket.next("update")["table"]["status"] == "playing"
    assert "Traceback" not in server.log, server.log
    assert f"Its data is in {tmp_path}" in server.log
