"""A backup file: gzipped JSON lines. A header, then each model and its rows, then an end."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import IO, Any

import msgspec
from django.apps.registry import Apps
from django.core.management import CommandError
from django.db import models

LONGEST_LINE = 64 * 1024 * 1024


class Header(msgspec.Struct, tag="gamenight-backup-1"):
    created: datetime
    # They give the shape of the rows, so a later release can build it and migrate from there.
    migrations: list[tuple[str, str]]
    key_print: str
    # Browsers' sessions are signed with it. A key from the environment is not copied.
    secret_key: str | None


class Section(msgspec.Struct, tag="model"):
    label: str
    columns: list[str]
    # The highest id ever given out. A deleted person's or device's must not be given out again.
    last_id: int | None


class End(msgspec.Struct, tag="end"):
    rows: int


Row = list[Any]
Line = Header | Section | End | Row

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder(Line).decode


def write(file: IO[bytes], lines: Iterable[Line]) -> None:
    with gzip.GzipFile(filename="", fileobj=file, mode="wb", compresslevel=3) as packed:
        for line in lines:
            packed.write(_encode(line) + b"\n")


def read(file: IO[bytes]) -> tuple[Header, Iterator[Section | Row]]:
    """The iterator raises, rather than ends, unless the whole file was sound."""
    lines = _lines(file)
    try:
        header = next(lines, None)
    except CommandError:
        header = None
    if not isinstance(header, Header):
        raise CommandError("That is not a Game Night backup, or its beginning is damaged.")
    return header, _body(lines)


def damaged(cause: object) -> CommandError:
    return CommandError(f"The backup is damaged, so nothing was changed: {cause}")


def stored_models(apps: Apps) -> list[type[models.Model]]:
    found = apps.get_models(include_auto_created=True)
    stored = [model for model in found if model._meta.managed and not model._meta.proxy]
    return sorted(stored, key=lambda model: model._meta.label_lower)


def stored_fields(model: type[models.Model]) -> list[Any]:
    return [field for field in model._meta.local_concrete_fields if not field.generated]


def _lines(file: IO[bytes]) -> Iterator[Line]:
    try:
        with gzip.GzipFile(fileobj=file, mode="rb") as packed:
            while line := packed.readline(LONGEST_LINE):
                yield _decode(line)
    except (
        OSError,
        EOFError,
        zlib.error,
        msgspec.DecodeError,
        ValueError,
        RecursionError,
    ) as error:
        raise damaged(error) from None


def _body(lines: Iterator[Line]) -> Iterator[Section | Row]:
    rows = 0
    for line in lines:
        # Reading past the end is what makes gzip compare its checksum.
        if line == End(rows) and next(lines, None) is None:
            return
        if isinstance(line, Header | End):
            break
        rows += isinstance(line, list)
        yield line
    raise damaged("rows are missing.")
