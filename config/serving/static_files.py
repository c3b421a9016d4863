"""Serves static files straight from the apps, with nothing to collect by hand."""

import gzip
import hashlib
import shutil
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.staticfiles.finders import AppDirectoriesFinder
from filelock import FileLock
from servestatic import ServeStaticASGI

TEXT_SUFFIXES = {".css", ".js", ".svg", ".json"}


def with_static_files(app: Any) -> Any:
    # Always revalidated, so that no browser mixes modules of two releases.
    server = ServeStaticASGI(app, max_age=0, autorefresh=settings.DEBUG)
    for name, storage in AppDirectoriesFinder().storages.items():
        folder = Path(storage.location)
        for_phones = name in ("games", *settings.GAME_APPS) and not settings.DEBUG
        server.add_files(_compressed(folder) if for_phones else folder, prefix=settings.STATIC_URL)
    return server


def _compressed(source: Path) -> Path:
    """A copy with a .gz beside each text file, named for its contents so that it is made once."""
    digest = hashlib.sha256()
    for path in sorted(source.rglob("*")):
        if path.is_file():
            digest.update(path.relative_to(source).as_posix().encode() + path.read_bytes())
    copy = settings.DATA_DIR / "static" / digest.hexdigest()[:16]
    try:
        with FileLock(settings.DATA_DIR / "static.lock"):
            if not copy.exists():
                partial = shutil.copytree(source, copy.with_suffix(".part"), dirs_exist_ok=True)
                for path in list(partial.rglob("*")):
                    if path.suffix in TEXT_SUFFIXES:
                        Path(f"{path}.gz").write_bytes(gzip.compress(path.read_bytes()))
                partial.rename(copy)
    except OSError:  # A full disk is no reason not to serve.
        return source
    return copy
