"""`names.txt` has each module of version 1, and the public names that it defined."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from games import moved
from tests.support.server import ROOT

RELEASED = {
    module: names
    for module, *names in map(
        str.split, Path(__file__).with_name("names.txt").read_text().splitlines()
    )
}
# These prepare a server or install a reactor when imported, so they get a process of their own.
SERVING = ["config.asgi", "config.server", "config.websocket"]


@pytest.mark.parametrize("path", sorted(RELEASED.keys() - set(SERVING)))
def test_a_released_module_imports_with_its_names(path):
    module = import_module(path)
    assert [name for name in RELEASED[path] if not hasattr(module, name)] == []


def test_the_serving_modules_import_with_their_names(tmp_path, monkeypatch):
    monkeypatch.setenv("GAMENIGHT_DATA_DIR", str(tmp_path))
    monkeypatch.delenv("DJANGO_SETTINGS_MODULE")
    monkeypatch.delenv("DATABASE_URL", raising=False)
    program = "\n".join(f"from {path} import {', '.join(RELEASED[path])}" for path in SERVING)
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)


def test_an_old_path_is_the_same_module_as_the_new():
    from games.tables import staff

    assert staff is import_module("games.tables.interventions")
    assert staff.__name__ == staff.__spec__.name == "games.tables.interventions"


def test_no_file_hides_behind_an_old_path():
    paths = [ROOT / old.replace(".", "/") for old in moved.MODULES]
    assert [p for p in paths if p.with_suffix(".py").exists() or (p / "__init__.py").exists()] == []


def test_a_name_that_never_was_is_still_an_error():
    with pytest.raises(ImportError, match="Stride"):
        from games.engine import Stride  # noqa: F401
