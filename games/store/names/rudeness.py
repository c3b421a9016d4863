"""Finds rude words through their usual disguises, and not inside innocent ones. Plain Python."""

import functools
import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from games.web.text import letters, rude_words

LONGEST_PHRASE = 6
# From this length on, a rude word is no accident inside another.
UNMISTAKABLE_LENGTH = 8
_UNMISTAKABLE = "asshole biatch bitch faggot fuck hitler mierda nigga nigger pendej whore"
# Beside or glued to a rude word, these show that it is meant.
_COMPANY = """
    bag big bot boy breath eat eater face fat gran grande head hole huge hunter licker
    lord lover master my small suck sucker tiny wad you your
"""
_SIGNS_AS_LETTERS = [
    str.maketrans("013457@$!|+", "oieastasiit"),
    str.maketrans("013457@$!|+v", "oleastasiltu"),
]
# A closing mark, and numbers as in "Ana 55", "P15" and "Bot455".
_NO_LETTERS = re.compile(r"!+(?!\w)|(?<!\S)\w?\d{2,}(?!\S)|\d{3,}(?!\S)")
_WORD = re.compile(r"(?:[^\W\d_]|\*)+")


class WordFilter:
    def __init__(self, *, blocked: list[str], allowed: list[str]) -> None:
        entries = rude_words.entries() | {rude_words.spelling(entry) for entry in blocked}
        self._allowed = sorted(map(rude_words.spelling, allowed), key=len, reverse=True)
        self._phrases = {rude_words.joined(e) for e in entries if re.search(r"[\s-]", e)}
        self._words = {rude_words.joined(entry) for entry in entries}
        self._also_names = rude_words.ALSO_NAMES - set(map(rude_words.joined, blocked))
        self._company = set(_COMPANY.split())
        # Entries such as "2g1c" or an emoji, which no reading as words would find.
        self._signs = [e for e in entries if not re.fullmatch(r"[^\W\d_]+([ -][^\W\d_]+)*", e)]
        long = {w for w in self._words - self._phrases if len(w) >= UNMISTAKABLE_LENGTH}
        anywhere = long - self._also_names | set(_UNMISTAKABLE.split())
        self._anywhere = re.compile("|".join(map(re.escape, sorted(anywhere))))

    def finds(self, text: str) -> bool:
        plain = letters.latinized(text)
        # "BigWord" is two words, but "wOrD" is one.
        spellings = {plain, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain)}
        return any(self._finds_in(self.without_allowed(spelling)) for spelling in spellings)

    def without_allowed(self, text: str) -> str:
        """In lower case, and without the store's exceptions."""
        text = rude_words.spelling(text)
        for allowed in self._allowed:
            text = re.sub(rf"(?<!\w){re.escape(allowed)}(?!\w)", " ", text)
        return text

    def _finds_in(self, text: str) -> bool:
        if any(re.search(rf"(?<!\w){re.escape(s)}(?!\w)", text) for s in self._signs if s in text):
            return True
        return any(self._is_among(words) for words in _readings(text))

    def _is_among(self, words: list[str]) -> bool:
        return (
            any(self._is_rude(form) for word in words for form in _forms(word))
            or any(self._is_meant(*pair) for pair in pairwise(words))
            or any(
                "".join(words[start : start + length]) in self._phrases
                for start in range(len(words))
                for length in range(2, LONGEST_PHRASE + 1)
            )
        )

    def _is_rude(self, word: str) -> bool:
        if word in self._words:
            return word not in self._also_names
        is_plural = word.endswith("s") and len(word) > 4 and word[:-1] in self._words
        return (
            (is_plural and word[:-1] not in self._also_names)
            or self._anywhere.search(word) is not None
            or any(self._is_meant(word[:cut], word[cut:]) for cut in range(2, len(word) - 2))
        )

    def _is_meant(self, first: str, second: str) -> bool:
        return (first in self._company and second in self._words) or (
            first in self._words and second in self._company
        )


@functools.lru_cache(maxsize=2)
def word_filter(blocked: str = "", allowed: str = "") -> WordFilter:
    """For the store's own two lists, whose entries are parted by lines or commas."""
    return WordFilter(blocked=_entries(blocked), allowed=_entries(allowed))


def _entries(listed: str) -> list[str]:
    return [entry.strip() for entry in re.split(r"[,;\n]", listed) if entry.strip()]


def _readings(text: str) -> Iterator[list[str]]:
    """The words, with digits and signs read as letters or not, and s p a c e d ones whole."""
    lettered = _NO_LETTERS.sub(" ", text)
    for reading in {text, *(lettered.translate(signs) for signs in _SIGNS_AS_LETTERS)}:
        runs = groupby(_WORD.findall(reading), key=lambda word: len(word) == 1)
        yield [word for spaced, run in runs for word in (["".join(run)] if spaced else run)]


def _forms(word: str) -> set[str]:
    """With drawn-out letters shortened, and a star read as any vowel."""
    forms = {word, re.sub(r"(.)\1{2,}", r"\1", word), re.sub(r"(.)\1{2,}", r"\1\1", word)}
    if "*" in word:
        forms |= {word.replace("*", ""), *(word.strip("*").replace("*", v) for v in "aeiou")}
    return forms
