"""The games on offer. Each game's app registers it when Django starts."""

from collections.abc import Callable, Mapping
from typing import Any

from games.engine import codec
from games.engine.game import AnyGame

# A table writes these events itself, into the same log as the game's.
TABLE_EVENT_TYPES = frozenset(
    {
        "opened", "joined", "left", "kicked", "host_changed", "started", "finished", "closed",
        "reopened", "timed_out", "bot_took_over", "returned", "paused", "resumed", "clock_reset",
        "renamed", "seat_moved",
    }
)  # fmt: skip

Equipment = Callable[[], Mapping[str, int]]

_games: dict[str, AnyGame] = {}
_equipment: dict[str, Equipment] = {}


def register(game: AnyGame, *, equipment: Equipment = dict) -> None:
    """`equipment` is asked for the store's own box whenever a match starts."""
    if type(_games.get(game.slug, game)) is not type(game):
        raise ValueError(f"Two games have the slug {game.slug!r}.")
    taken = TABLE_EVENT_TYPES & {kind.__struct_config__.tag for kind in game.event_types}
    if taken:
        raise ValueError(f"{game.name} uses event types that belong to the table: {sorted(taken)}")
    _games[game.slug] = game
    _equipment[game.slug] = equipment


def get(slug: str) -> AnyGame:
    return _games[slug]


def all_games() -> list[AnyGame]:
    return list(_games.values())


def slugs() -> list[str]:
    return list(_games)


def equipment(slug: str) -> dict[str, int]:
    return dict(_equipment[slug]())


def complete_options(slug: str, stored: dict[str, Any]) -> dict[str, Any]:
    """Stored options, with the default of each that the game has gained since."""
    defaults = codec.to_json_value(_games[slug].options_type()) if slug in _games else {}
    return defaults | stored


def package(slug: str) -> str:
    """The name of the game's package, which is also its folder of templates and static files."""
    return type(_games[slug]).__module__.rpartition(".")[0].rpartition(".")[2]
