"""Rude words in English and Spanish: glin-profanity's lists, fitted to a shop's game night."""

import functools
import json
import re
from importlib.metadata import distribution
from pathlib import Path

from games.web.text import letters

# What the lists lack.
_ADDED = """
    arse bellend chink cunts dyke fag fuk fck hitler kkk prick whore wanker piss
    cabrona carajo chinga chingada chingar cojones culero gilipolla joder jodete malparido
    mamon pendeja pendejo polla putas puto verga zorra
"""
# What they have that is harmless in a game about zombies, or in any sentence.
_HARMLESS = """
    asesinato asno bareback bastinado bigblack bs cornhole domination escort girlon hardcore heroina
    howtokill infierno jellydonut maciza maldito martillo mf scat simp skeet snatch snowballing
    spunk suck sucks taintedlove tastemy tiedup tightwhite tongueina trio twinkie xx xxx
"""
# Real people's names. They pass, unless the word beside them shows that no name is meant.
ALSO_NAMES = frozenset(
    """
    butt concha coon coons cumming dick dyke hoe hooker kike lolita marica negro quim santorum semen
    shota tit
    """.split()  # noqa: SIM905
)


def spelling(text: str) -> str:
    """Lower case, with no accents. The ñ stays: it is a letter of its own."""
    return "ñ".join(map(letters.without_accents, letters.latinized(text).casefold().split("ñ")))


def joined(entry: str) -> str:
    """A word or phrase as it is looked up."""
    return re.sub(r"[\s-]", "", spelling(entry))


@functools.cache
def entries() -> frozenset[str]:
    """Words, and phrases with their spaces."""
    package = distribution("glin-profanity")
    found = _ADDED.split()
    for language in ("english", "spanish"):
        # Its own loader would read two dozen languages.
        file = package.locate_file(f"glin_profanity/data/dictionaries/{language}.json")
        found += json.loads(Path(str(file)).read_bytes())["words"]
    harmless = _HARMLESS.split()
    return frozenset(spelling(entry) for entry in found if joined(entry) not in harmless)
