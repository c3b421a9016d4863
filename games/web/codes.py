"""Codes that are short enough to say aloud, and too many to guess."""

import re
import secrets
from collections.abc import Callable
from typing import TypeVar

from django.utils.translation import gettext as _

from games.web import limits, problems
from games.web.address import Caller

T = TypeVar("T")

# No 0, O, 1, I or L, which are misread; no other vowels, which would spell words.
ALPHABET = "23456789BCDFGHJKMNPQRSTVWXYZ"
LENGTH = 6
_SHAPE = re.compile(f"[{ALPHABET}]{{{LENGTH}}}")


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def normalize(typed: str) -> str | None:
    """The code in any letter case, with spaces or hyphens; None if it cannot be one."""
    code = re.sub(r"[\s-]", "", typed).upper()
    return code if _SHAPE.fullmatch(code) else None


def look_up(typed: str, find: Callable[[str], T | None], *, caller: Caller) -> T:
    """Finds what a code names. After too many wrong codes even right ones are refused."""
    rate = limits.WRONG_CODES_PER_USER if caller.user_id else limits.WRONG_CODES_PER_ADDRESS
    rate.check(caller.key)
    code = normalize(typed)
    found = find(code) if code else None
    if found is None:
        rate.hit(caller.key)
        raise problems.not_found(_("Nothing has that code. Check it and try again."))
    return found
