import keyword
import re
import shutil
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.management.base import BaseCommand, CommandError, CommandParser

from games.engine import registry

STARTER = Path(__file__).parents[2] / "starter_game"
NAME_LENGTH = 30


class Command(BaseCommand):
    help = "Writes a small working game into a new package in this folder, to build your own from."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="of the package, such as grave_robbers")

    def handle(self, *args: Any, name: str, **flags: Any) -> None:
        name = re.sub(r"[\s-]+", "_", name.strip().lower())
        _require_free(name)
        folder = Path.cwd() / name
        try:
            _write(folder, name)
        except OSError as error:
            shutil.rmtree(folder, ignore_errors=True)
            raise CommandError(f"Cannot write {folder}: {error.strerror}.") from None
        self.stdout.write(
            f"Wrote {folder}. Its rules are in game.py. Next:\n"
            f"  Check it with the command `check_game {name}`.\n"
            f"  Play it by setting GAMENIGHT_EXTRA_GAMES={name} and running `serve`."
        )


def _require_free(name: str) -> None:
    is_plain = re.fullmatch(r"[a-z][a-z0-9]*(_[a-z0-9]+)*", name) and not keyword.iskeyword(name)
    if not is_plain or len(name) > NAME_LENGTH:
        raise CommandError(
            f"{name!r} cannot name a package. Use up to {NAME_LENGTH} letters, digits and "
            "underscores, and begin with a letter."
        )
    if Path(name).exists():
        raise CommandError(f"{name} is in this folder already. Nothing was written.")
    labels = [app.label for app in apps.get_app_configs()]
    if find_spec(name) or name in labels or name.replace("_", "-") in registry.slugs():
        raise CommandError(f"{name} is the name of an installed package or game. Choose another.")


def _write(folder: Path, name: str) -> None:
    words = name.split("_")
    spellings = {
        STARTER.name: name,
        "starter-game": "-".join(words),
        "Starter Game": " ".join(word.capitalize() for word in words),
    }
    placeholder = re.compile("|".join(spellings))
    for source in STARTER.rglob("*.*"):
        if "__pycache__" not in source.parts:
            target = folder / source.relative_to(STARTER).as_posix().replace(STARTER.name, name)
            target.parent.mkdir(parents=True, exist_ok=True)
            text = placeholder.sub(lambda found: spellings[found[0]], source.read_text("utf-8"))
            target.write_text(text, "utf-8")
