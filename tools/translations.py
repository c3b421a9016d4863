"""Brings the catalogues up to date with the source: `uv run python -m tools.translations`.

It needs GNU gettext. It adds new text, drops text that is gone, compiles, and lists what is left to
translate. With a language and `--into`, it does the same for a store's own catalogue.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import polib

ROOT = Path(__file__).resolve().parent.parent
DOMAINS = ("django", "djangojs")
SITE = "games"
# Text that only one game has goes into that game's own catalogue.
GAMES = ("zombie_dice", "not_another_zombie")
SOURCES = ("config", "templates", SITE, *GAMES)
NOT_SOURCES = shutil.ignore_patterns("__pycache__", "locale", "migrations", "starter_game")
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[-+.\d]*[sdf]|%%|\{\w*\}")
MARKUP = re.compile(r"</?[a-z][^>]*>")

Key = tuple[str | None, str, str]


def extract() -> dict[str, polib.POFile]:
    """All marked text, by domain. Django's own command finds it, in a copy that it may litter."""
    environment = {k: v for k, v in os.environ.items() if k != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", "django", "makemessages", "-l", "en", "--add-location=file"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for source in SOURCES:
            shutil.copytree(ROOT / source, folder / source, ignore=NOT_SOURCES)
        (folder / "locale").mkdir()
        for domain in DOMAINS:
            subprocess.run([*command, "-v0", "-d", domain], cwd=folder, env=environment, check=True)
        return {d: polib.pofile(str(folder / f"locale/en/LC_MESSAGES/{d}.po")) for d in DOMAINS}


def key(entry: polib.POEntry) -> Key:
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def package_of(entry: polib.POEntry) -> str:
    places = [Path(path).parts for path, _line in entry.occurrences]
    return next((game for game in GAMES if all(game in parts for parts in places)), SITE)


def updated(
    marked: dict[str, polib.POFile], language: str, into: Path | None = None
) -> dict[Path, polib.POFile]:
    """Each catalogue as it should be, with the translations that there are."""
    catalogues = {}
    for domain, entries in marked.items():
        paths = {
            package: (into or ROOT / package / "locale") / language / f"LC_MESSAGES/{domain}.po"
            for package in (SITE, *GAMES)
        }
        before = {path: polib.pofile(str(path)) for path in paths.values() if path.exists()}
        known = {key(entry): entry for catalogue in before.values() for entry in catalogue}
        for path in paths.values():
            catalogues[path] = polib.POFile(wrapwidth=0)
            catalogues[path].metadata = before[path].metadata if path in before else _head(language)
        for entry in entries:
            catalogues[paths[package_of(entry)]].append(_carried_over(entry, known.get(key(entry))))
    for catalogue in catalogues.values():
        # By text, so that moving code changes nothing here.
        catalogue.sort(key=lambda entry: (entry.msgid, entry.msgctxt or ""))
    return catalogues


def faults(catalogue: polib.POFile) -> Iterator[str]:
    for entry in catalogue:
        if not entry.translated():
            yield f"{'Fuzzy' if entry.fuzzy else 'Missing'}: {entry.msgid}"
            continue
        english = entry.msgid_plural or entry.msgid
        for form, text in (entry.msgstr_plural or {1: entry.msgstr}).items():
            wanted, found = set(PLACEHOLDER.findall(english)), set(PLACEHOLDER.findall(text))
            # A singular may spell its number out.
            allowed = [wanted, set(PLACEHOLDER.findall(entry.msgid))] if form == 0 else [wanted]
            if found not in allowed or (wanted and "%" in PLACEHOLDER.sub("", text)):
                yield f"Other placeholders than in English: {text}"
            if Counter(MARKUP.findall(text)) != Counter(MARKUP.findall(english)):
                yield f"Other markup than in English: {text}"
            # Templates trust a translation, also inside an attribute.
            if '"' in MARKUP.sub("", text):
                yield f"A straight quotation mark: {text}"


def _carried_over(entry: polib.POEntry, earlier: polib.POEntry | None) -> polib.POEntry:
    source = earlier or entry
    return polib.POEntry(
        msgctxt=entry.msgctxt,
        msgid=entry.msgid,
        msgid_plural=entry.msgid_plural,
        msgstr=source.msgstr,
        msgstr_plural=dict(source.msgstr_plural),
        comment=entry.comment,
        tcomment=source.tcomment,
        flags=["fuzzy"] if source.fuzzy else [],
    )


def _head(language: str) -> dict[str, str]:
    return {
        "Language": language,
        "MIME-Version": "1.0",
        "Content-Type": "text/plain; charset=UTF-8",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", nargs="?", default="es", help="such as nl or pt_BR")
    parser.add_argument("--into", type=Path, help="a data folder's `locale`")
    arguments = parser.parse_args()
    left = 0
    for path, catalogue in updated(extract(), arguments.language, arguments.into).items():
        path.parent.mkdir(parents=True, exist_ok=True)
        catalogue.save(str(path), newline="\n")
        catalogue.save_as_mofile(str(path.with_suffix(".mo")))
        if found := list(faults(catalogue)):
            print(path, *found, sep="\n  ")
            left += len(found)
    print(f"Entries to mend: {left}. Then run this again." if left else "All is translated.")
    return 1 if left else 0


if __name__ == "__main__":
    sys.exit(main())
