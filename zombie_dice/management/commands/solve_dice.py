from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from zombie_dice.solver import build, tables


class Command(BaseCommand):
    help = "Rebuilds the tables of the Zombie Dice solver from the dice."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--output", type=Path, default=tables.PATH, help="default: the file that ships"
        )

    def handle(self, *args: Any, output: Path, verbosity: int, **flags: Any) -> None:
        if not output.parent.is_dir() or output.is_dir():
            raise CommandError(f"--output must name a file in a folder that exists, not {output}.")
        with tqdm(total=build.STEPS, leave=False, disable=None if verbosity else True) as bar:
            solved = build.build(bar.update)
        try:
            tables.save(solved, output)
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}") from error
        self.stdout.write(f"Wrote {output} ({output.stat().st_size // 1024} KB).")
