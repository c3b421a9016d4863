"""Our own and the games' static files as browsers get them, under one digest of them all.

Any change gives every file a new address, so a browser may keep each for good, and relative
imports never mix two releases. With GAMENIGHT_DEBUG the files are served as they are on the disk.
"""

import functools
import hashlib
import inspect
import logging
import re
from pathlib import Path
from urllib.parse import quote, urljoin

from django.conf import settings
from django.contrib.staticfiles.finders import AppDirectoriesFinder
from django.contrib.staticfiles.storage import StaticFilesStorage

from config.assets import joining

logger = logging.getLogger(__name__)

DIGEST_LENGTH = 12
_RELATIVE_URL = re.compile(r'(?<=url\(")(?!data:)[^"]+')


class Storage(StaticFilesStorage):
    def url(self, name: str | None) -> str:
        if settings.DEBUG or name not in sources():
            return super().url(name)
        return f"{settings.STATIC_URL}{digest()}/{quote(name)}"


def folders() -> dict[str, Path]:
    """Each app's folder of static files. Of two files with one name, the earlier app's wins."""
    return {app: Path(each.location) for app, each in AppDirectoriesFinder().storages.items()}


def is_digested(app: str) -> bool:
    return app in settings.GAME_APPS or _is_own(app)


@functools.cache
def sources() -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for app, folder in reversed(folders().items())
        if is_digested(app)
        for path in folder.rglob("*")
        if path.is_file()
    }


def built(name: str) -> bytes:
    if name.endswith(".css"):
        return joining.style(sources(), name)
    # An outside game's scripts may use any syntax, so they are served as they are.
    if name.endswith(".js") and _is_own_file(name):
        try:
            return joining.script(sources(), name)
        except ValueError as error:
            logger.warning("%s is served without its imports, which is slow: %s", name, error)
    return sources()[name]


@functools.cache
def style_for_page(url: str) -> str | None:
    """The style at this URL, for a `<style>`. None for an outside game's, which may be anything."""
    name = url.removeprefix(f"{settings.STATIC_URL}{digest()}/")
    if name not in sources() or not _is_own_file(name):
        return None
    return _RELATIVE_URL.sub(lambda found: urljoin(url, found[0]), built(name).decode())


@functools.cache
def digest() -> str:
    whole = hashlib.sha256(inspect.getsource(joining).encode())
    for name, content in sorted(sources().items()):
        whole.update(f"{name}\0{len(content)}\0".encode() + content)
    return whole.hexdigest()[:DIGEST_LENGTH]


def _is_own_file(name: str) -> bool:
    return any((folder / name).exists() for app, folder in folders().items() if _is_own(app))


def _is_own(app: str) -> bool:
    return app.partition(".")[0] in ("config", "games", "zombie_dice", "not_another_zombie")
