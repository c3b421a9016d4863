"""Constants that `encodings` had in the last release. Only `games.moved` refers to them."""

import codecs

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
