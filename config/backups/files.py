"""Puts a backup on the disk, whole or not at all."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from config.backups.dump import dump

SUFFIX = ".jsonl.gz"


def write(path: Path) -> None:
    """An earlier backup of this name stays whole until the new one is on the disk."""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            dump(file)
            file.flush()
            os.fsync(descriptor)
            if sys.platform == "darwin":  # There, fsync stops at the drive's own cache.
                import fcntl

                with suppress(OSError):  # A network drive may not have it.
                    fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)
