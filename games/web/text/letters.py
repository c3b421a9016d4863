"""What text looks like, whichever alphabet or typeface it was written in."""

import functools
import unicodedata

_SAME_SHAPE = str.maketrans("I1|0", "lllO")


def latinized(text: str) -> str:
    """Letters that pass for Latin ones become those, and invisible characters go."""
    if text.isascii():
        return text
    seen = (c for c in unicodedata.normalize("NFKD", text) if not _is_invisible(c))
    return unicodedata.normalize("NFC", "".join(map(_latin_twin, seen)))


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


def looks(name: str) -> set[str]:
    """Two names that share one of these can be mistaken for each other."""
    plain = latinized(name)
    return {name.casefold(), plain.casefold(), plain.translate(_SAME_SHAPE).casefold()}


def mixes_alphabets(text: str) -> bool:
    """Whether a Latin word has a look-alike from another alphabet in it."""
    return any(
        any(c.isascii() and c.isalpha() for c in word) and any(map(_is_foreign_twin, word))
        for word in unicodedata.normalize("NFKD", text).split()
    )


def _is_invisible(character: str) -> bool:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return unicodedata.category(character) == "Cf" or is_variation_selector


def _is_foreign_twin(character: str) -> bool:
    alphabet = unicodedata.name(character, "").partition(" ")[0]
    return alphabet in ("CYRILLIC", "GREEK", "CHEROKEE") and _latin_twin(character).isascii()


@functools.lru_cache(maxsize=4096)
def _latin_twin(character: str) -> str:
    if character.isascii() or not character.isalpha():
        return character
    # Unicode's table takes a tenth of a second to load, and most shops never need it.
    from confusable_homoglyphs.confusables import confusables_data

    twins = (twin["c"] for twin in confusables_data.get(character, ()))
    twin = next((twin for twin in twins if twin.isascii() and twin.isalpha()), character)
    # The table files every upright stroke under the small L.
    return "I" if twin == "l" and character.isupper() else twin
