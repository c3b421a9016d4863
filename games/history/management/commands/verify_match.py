from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from uuid import UUID

import msgspec
from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError

from games.history import selectors, verification
from games.history.verification import MatchRecord
from games.web.problems import Problem


class Command(BaseCommand):
    help = (
        "Checks a match against its seed. Exits with 0 if it is verified, 1 if it fails or cannot "
        "be read, and 3 if it was played by rules that are not installed here."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        source = parser.add_mutually_exclusive_group(required=True)
        source.add_argument("match_id", nargs="?", help="a match of this store: its id or address")
        source.add_argument("--file", type=Path, help="a downloaded record; needs no database")
        parser.add_argument("--commitment", default="", help="as the table showed it before play")

    def handle(self, *, match_id: str, file: Path | None, commitment: str, **options: Any) -> None:
        record = _from_file(file) if file else _from_store(match_id)
        report = verification.verify(record, seen_commitment=commitment)
        for check in report.checks:
            self.stdout.write(f"{'ok' if check.passed else 'NO'}  {check.detail}")
        if report.verdict == "failed":
            raise CommandError("The match failed verification.")
        if report.verdict == "unverifiable":
            raise CommandError("The match cannot be verified here.", returncode=3)
        self.stdout.write("Verified.")


def _from_file(path: Path) -> MatchRecord:
    try:
        with path.open("rb") as file:
            raw = file.read(verification.FILE_BYTES + 1)
        if len(raw) > verification.FILE_BYTES:
            raise CommandError(f"A record is at most {verification.FILE_BYTES >> 20} MB.")
        return msgspec.json.decode(raw.removeprefix(b"\xef\xbb\xbf"), type=MatchRecord)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from None
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise CommandError(f"{path} is not a match's record: {error}") from None


def _from_store(typed: str) -> MatchRecord:
    try:
        match_id = UUID(typed.strip().rpartition("matches/")[2].partition("/")[0])
        match = selectors.all_matches().filter(uuid=match_id).first()
        if match is None:
            raise CommandError("This store has no such match.")
        return verification.record_of(match)
    except ValueError:
        raise CommandError(f"{typed!r} is not a match's id. For a record, use --file.") from None
    except DatabaseError as error:
        raise CommandError(f"Cannot read the store's database: {error}") from None
    except Problem as problem:
        raise CommandError(problem.detail) from None
