"""What the store allows in a name or a line of chat, and what is shown in its place."""

import re

from games.store.names.rudeness import WordFilter, word_filter
from games.store.names.stand_ins import friendly_name
from games.store.selectors import current_store
from games.web.text import clean_name, letters

MASK = "•••"

_CONTACT = re.compile(
    r"""
      (?<![^\W_]) \+? \(? \d (?: [\s().\-/]{0,2} \d ){6,} (?![^\W_])     # a phone number
    | \d{9,}
    | [\w.+-]+ \s? (?: @ | [(\[]at[)\]] ) \s? [\w-]+ \. \w{2,}           # an email address
    | (?: https?:// | www\. ) \S+                                        # a link
    | [\w-]{2,} \. (?: com|net|org|gg|io|me|tv|es|mx|uk|ly|xyz|app ) \b \S*
    | (?<!\S) @ (?! everyone\b ) [\w.]{5,} (?!\S)                        # a handle elsewhere
    | \b (?: snap(?:chat)? | insta(?:gram)? | discord | tiktok | whatsapp | telegram )
      \s* [:@] \s* \S+
    """,
    re.IGNORECASE | re.VERBOSE,
)
_STAFF = re.compile(
    r"""
      \b (?: owner | staff | admin | administrator | moderator | manager | official
           | dueñ[oa] | administradora? | moderadora? | encargad[oa] | gerente ) \b
    | [(\[{] \s* (?: host | helper | mod | judge | anfitrion | ayudante ) \s* [)\]}]
    | [✓✔☑✅🛡]
    """,
    re.VERBOSE,
)
_DIGITS_AS_LETTERS = str.maketrans("013457_", "oieast ")


def allowed_name(wanted: str, *, staff: bool = False) -> str:
    """The tidied name, or a friendly one. Raises ValidationError for what is no name at all."""
    name = clean_name(wanted)
    return name if is_allowed(name, _store_filter(), staff=staff) else friendly_name()


def is_allowed(name: str, words: WordFilter, *, staff: bool = False) -> bool:
    passes_as_staff = _STAFF.search(words.without_allowed(name).translate(_DIGITS_AS_LETTERS))
    return not (
        (passes_as_staff and not staff)
        or letters.mixes_alphabets(name)
        or _CONTACT.search(letters.latinized(name))
        or words.finds(name)
    )


def masked(text: str) -> str:
    """A line of chat, with dots in place of rude words and contact details."""
    words = _store_filter()
    if _CONTACT.search(plain := letters.latinized(text)):
        text = _CONTACT.sub(MASK, plain)
    if words.finds(text):
        text = " ".join(MASK if words.finds(word) else word for word in text.split())
    # What is still there is spread over several words.
    return MASK if words.finds(text) else text


def _store_filter() -> WordFilter:
    store = current_store()
    return word_filter(store.blocked_words, store.allowed_words)
