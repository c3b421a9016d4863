"""Turns a text file's bytes into text, whichever program saved it."""

import codecs
import re
import unicodedata
from contextlib import suppress

import charset_normalizer
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts.roster.errors import RosterError, at_row

NAMES = {
    "utf-8": gettext_lazy("Unicode (UTF-8)"),
    "cp1252": gettext_lazy("Western European (Windows)"),
    "cp1250": gettext_lazy("Central European (Windows)"),
    "cp1254": gettext_lazy("Turkish (Windows)"),
    "cp1257": gettext_lazy("Baltic (Windows)"),
    "cp1251": gettext_lazy("Cyrillic (Windows)"),
    "cp1253": gettext_lazy("Greek (Windows)"),
    "mac_roman": gettext_lazy("Western European (Mac)"),
    "cp850": gettext_lazy("Western European (DOS)"),
    "cp1255": gettext_lazy("Hebrew (Windows)"),
    "cp1256": gettext_lazy("Arabic (Windows)"),
    "cp932": gettext_lazy("Japanese (Windows)"),
    "gb18030": gettext_lazy("Simplified Chinese (Windows)"),
    "cp950": gettext_lazy("Traditional Chinese (Windows)"),
    "cp949": gettext_lazy("Korean (Windows)"),
}
# Likeliest first. A list of names is too short for a statistical detector to tell these apart.
ALPHABETIC = ("cp1252", "cp1250", "cp1254", "cp1257", "cp1253", "cp1251", "mac_roman", "cp850")
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# The accented letters that can meet in one word, a language to a line.
ACCENTS = (
    "àâæçéèêëîïôœùûüÿ",  # French
    "áéíñóúü",  # Spanish
    "áàâãçéêíóôõú",  # Portuguese
    "àçèéìíïòóùú",  # Italian, Catalan
    "äöüßé",  # German
    "åäöæøé",  # Scandinavian
    "áðéíóúýþæö",  # Icelandic
    "ąćęłńóśźż",  # Polish
    "áäčďéěíĺľňóôŕřšťúůýž",  # Czech, Slovak
    "čćđšž",  # Croatian
    "áéíóöőúüű",  # Hungarian
    "ăâîşţ",  # Romanian
    "çğıöşüi̇",  # Turkish  # noqa: RUF001
    "āąčēėęģīįķļņšūųž",  # Baltic
)
PUNCTUATION = "\u00a0\u2013\u2014\u2018\u2019\u201c\u201d\u201e\u00ab\u00bb\u2026\u20ac\u00b4"
SAMPLE_BYTES = 20_000


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and the encoding if it had to be guessed."""
    encoding = _declared(data) or encoding
    guessed = None
    if encoding is None:
        with suppress(UnicodeDecodeError):
            return data.decode(), None
        encoding = guessed = _guess(data)
    try:
        return data.decode(encoding), guessed
    except UnicodeDecodeError as error:
        cause = _('Some text is not in the encoding %(name)s. Save the file as "CSV UTF-8".')
        row = data[: error.start].count(b"\n") + 1
        raise RosterError(at_row(row, cause % {"name": NAMES.get(encoding, encoding)})) from None


def _declared(data: bytes) -> str | None:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return encoding
    start = data[:200]
    for encoding, high_bytes in (("utf-16-le", start[1::2]), ("utf-16-be", start[::2])):
        if high_bytes.count(0) > len(start) // 4:
            return encoding
    return None


def _guess(data: bytes) -> str:
    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    sample = lines[:SAMPLE_BYTES]
    # UTF-8 with some other text pasted in: any guess would garble one part or the other.
    if any(_is_utf8(line) for line in sample.splitlines()) and re.search(
        b"\xc3[\x80-\xbf]", sample
    ):
        return "utf-8"
    oddities = {name: _oddities(sample.decode(name, "replace")) for name in ALPHABETIC}
    best = min(oddities, key=oddities.__getitem__)
    if oddities[best] > len(re.findall(b"[\x80-\xff]", sample)) / 6:
        others = [name for name in NAMES if name not in ALPHABETIC]
        detected = charset_normalizer.from_bytes(lines, cp_isolation=others).best()
        return detected.encoding if detected else best
    return best


def _is_utf8(line: bytes) -> bool:
    return "\ufffd" not in line.decode(errors="replace")


def _oddities(text: str) -> int:
    """Counts what a wrong encoding produces, and names rarely have."""
    count = sum(not (c.isascii() or c.isalpha() or c in PUNCTUATION) for c in text)
    count += 5 * text.count("\ufffd")
    count += len(re.findall(r"\w[\u2018\u201c\u201d\u201e\u00ab\u00bb\u2026\u20ac]\w", text))
    for word in re.findall(r"[^\W\d_]+", text):
        accented = {c for c in word.lower() if not c.isascii()}
        if not accented:
            continue
        scripts = {unicodedata.name(c, "?").split()[0] for c in word}
        count += 2 * (len(scripts) > 1)
        count += not word.isupper() and any(c.isupper() and not c.isascii() for c in word[1:])
        if "GREEK" in scripts:  # Cyrillic has the same bytes, but not one stress to a word.
            stresses = unicodedata.normalize("NFD", word).count("\u0301")
            count += "ς" in word[:-1] or "ΰ" in word or (len(word) > 4 and stresses != 1)
        if "LATIN" in scripts:
            count += not any(accented <= set(letters) for letters in ACCENTS)
            count += len(word) > 2 and not any(c.isascii() for c in word)
    return count
