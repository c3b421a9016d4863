import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from config.backups import archive, files
from config.backups.dump import dump
from config.serving import startup


class Command(BaseCommand):
    help = "Writes all the data to one file. The service can go on running."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            default=".",
            help="a folder (default: this one), a file with an extension, or - for standard output",
        )

    def handle(self, *args: Any, file: str, **options: Any) -> None:
        with startup.database_errors_explained():
            startup.require_database()
            try:
                if file == "-":
                    return self.to_standard_output()
                path = Path(file).expanduser()
                if _means_a_folder(str(file), path):
                    path.mkdir(mode=0o700, parents=True, exist_ok=True)
                path = self.to_file(path)
            except OSError as error:
                raise CommandError(f"Cannot write to {file}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB). Keep it private.")

    def to_standard_output(self) -> None:
        if sys.stdout.isatty():
            raise CommandError("A backup is not text. Send the output to a file or a program.")
        dump(sys.stdout.buffer)
        sys.stdout.buffer.flush()

    def to_file(self, path: Path) -> Path:
        if path.is_dir():
            path /= f"gamenight-{timezone.now():%Y%m%d-%H%M%S}{files.SUFFIX}"
        if path.exists() and not _is_backup(path):
            raise CommandError(f"{path} exists and is not a backup. Choose another name.")
        files.write(path)
        return path


def _means_a_folder(text: str, path: Path) -> bool:
    return not path.exists() and (not path.suffix or text.endswith(("/", "\\")))


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        try:
            archive.read(file)
        except CommandError:
            return False
    return True
