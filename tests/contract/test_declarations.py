"""What every game declares about itself, from which the lobby and the schema are built."""

import ast
import inspect
import re
from pathlib import Path

import msgspec

from games.engine import registry
from tests.contract.kits import KITS


def option_schemas(game):
    _, components = msgspec.json.schema_components([game.options_type])
    return components[game.options_type.__name__]["properties"].values()


def marked_for_translation(game):
    """The strings that makemessages would find in the game's package."""
    return {
        node.args[0].value
        for path in Path(inspect.getfile(type(game))).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Call)
        and getattr(node.func, "id", None) == "gettext_noop"
        and isinstance(node.args[0], ast.Constant)
    }


def test_every_registered_game_has_a_kit():
    assert set(registry.slugs()) == set(KITS)


def test_slug_and_table_size(game):
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", game.slug)
    assert 2 <= game.min_players <= game.max_players


def test_the_default_options_suit_every_table_size(game):
    for players in range(game.min_players, game.max_players + 1):
        assert game.seating_problem(game.options_type(), players) is None


def test_bots_have_distinct_levels_and_names(game):
    levels = [bot.level for bot in game.bots]
    names = [name for bot in game.bots for name in bot.names]
    assert game.default_bot in levels
    assert len(set(levels)) == len(levels)
    assert all(bot.names for bot in game.bots)
    assert len(set(names)) == len(names)


def test_nothing_clashes_with_the_fields_that_a_table_adds(game):
    assert not {"seat", "seats", "legal_moves", "is_host"} & {*game.private_type.__struct_fields__}
    assert not any("version" in kind.__struct_fields__ for kind in game.event_types)


def test_all_that_is_shown_to_players_can_be_translated(game):
    texts = {game.name, game.summary, *(figure.label for figure in game.statistics)}
    for bot in game.bots:
        texts |= {bot.label, bot.description}
    for option in option_schemas(game):
        texts |= {option["title"], option["description"], *option.get("x-labels", {}).values()}
    assert texts - marked_for_translation(game) == set()
