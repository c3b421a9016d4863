"""A release's data and API, kept so that later ones are held to them."""

from pathlib import Path

FOLDER = Path(__file__).parent
DUMP, ANSWERS, SCHEMA = (
    FOLDER / name for name in ("data.jsonl.gz", "answers.json", "openapi.json")
)

SETTINGS = {
    "GAMENIGHT_EXTRA_GAMES": "",
    "GAMENIGHT_SECRET_KEY": "the key of the kept data, which guards nothing",
    "GAMENIGHT_PUBLIC_URL": "http://store.test",
    # The kept tables have been idle for as long as the dump is old.
    "GAMENIGHT_IDLE_SECONDS": 4e9,
}
