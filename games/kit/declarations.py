"""The contract's rules about what a game says of itself."""

import ast
import inspect
import re
import sys
from pathlib import Path
from types import ModuleType

import msgspec

from games.engine import Piece, registry
from games.engine.game import AnyGame
from games.kit.rule import require, rule
from games.kit.trials import Trial

DECLARED = (
    "slug", "name", "summary", "min_players", "max_players", "options_type", "state_type",
    "view_type", "move_types", "event_types",
)  # fmt: skip
TABLE_FIELDS = {"seat", "seats", "legal_moves", "is_host"}


def require_declarations(game: AnyGame) -> None:
    """No match can be set up without these."""
    missing = [name for name in DECLARED if not hasattr(game, name)]
    require(not missing, f"It does not declare {', '.join(missing)}.")


@rule("declarations")
def fits_a_table(trial: Trial) -> None:
    """The slug, table size, bots, fields and events fit those of a table."""
    game = trial.game
    require(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", game.slug), "A slug is-written-like-this.")
    require(2 <= game.min_players <= game.max_players, "It must seat two or more.")
    levels = [bot.level for bot in game.bots]
    require(game.default_bot in levels, f"`default_bot` is none of {levels}.")
    require(len(set(levels)) == len(levels), f"Two bots have one level: {levels}.")
    require(all(bot.names for bot in game.bots), "A bot has no names.")
    clash = TABLE_FIELDS & {*game.private_type.__struct_fields__}
    require(not clash, f"The table has these private fields already: {sorted(clash)}.")
    clash = {str(k.__struct_config__.tag) for k in game.event_types} & registry.TABLE_EVENT_TYPES
    require(not clash, f"The table has these events already: {sorted(clash)}.")
    fields = {name for kind in game.event_types for name in kind.__struct_fields__}
    require("version" not in fields, "The table adds the field `version` to every event.")


@rule("catalogue")
def shows_its_pieces(trial: Trial) -> None:
    """Each of `piece_kinds` has an id of its own, a name, a text and a picture."""
    game = trial.game
    for pieces in (game.piece_kinds, *(die.faces for die in game.piece_kinds)):
        ids = [piece.id for piece in pieces]
        require(len(set(ids)) == len(ids), f"Two pieces have one id: {ids}.")
    for piece in _pieces_and_faces(game):
        require(piece.name and piece.text, f"The piece {piece.id!r} lacks its name or text.")
        folder = Path(inspect.getfile(type(game))).parent
        picture = folder / "static" / folder.name / piece.image
        require(picture.is_file(), f"The picture of {piece.id!r} is not at {picture}.")


@rule("defaults", is_advice=True)
def needs_no_choices(trial: Trial) -> None:
    """The default options suit every table size, and no two bots share a name."""
    game = trial.game
    for players in range(game.min_players, game.max_players + 1):
        problem = game.seating_problem(game.options_type(), players)
        require(not problem, f"With {players} players: {problem}")
    names = [name for bot in game.bots for name in bot.names]
    require(len(set(names)) == len(names), f"The names are {names}.")


@rule("translation", is_advice=True)
def can_be_translated(trial: Trial) -> None:
    """Each option has a title and a description, and text for players is in `gettext_noop`."""
    game = trial.game
    texts = {game.name, game.summary, *(figure.label for figure in game.statistics)}
    texts |= {reaction.text for reaction in game.reactions}
    for bot in game.bots:
        texts |= {bot.label, bot.description}
    for piece in _pieces_and_faces(game):
        texts |= {piece.name, piece.text}
    _, components = msgspec.json.schema_components([game.options_type])
    for name, option in components[game.options_type.__name__]["properties"].items():
        require({"title", "description"} <= option.keys(), f"The option {name} lacks one.")
        texts |= {option["title"], option["description"], *option.get("x-labels", {}).values()}
    unmarked = texts.difference(*map(_marked_in, _modules_of(game)))
    require(not unmarked, f"These are not marked: {sorted(unmarked)}.")


def _pieces_and_faces(game: AnyGame) -> list[Piece]:
    return [each for piece in game.piece_kinds for each in (piece, *piece.faces)]


def _modules_of(game: AnyGame) -> list[ModuleType]:
    """Those of its package that it has imported, and the engine's."""
    packages = {kind.__module__.rpartition(".")[0] for kind in type(game).__mro__} - {""}
    prefixes = tuple(f"{package}." for package in packages)
    return [module for name, module in list(sys.modules.items()) if name.startswith(prefixes)]


def _marked_in(module: ModuleType) -> set[object]:
    """The strings that makemessages would find."""
    source = Path(module.__file__).read_bytes() if module.__file__ else b""
    return {
        node.args[0].value
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call)
        and ast.unparse(node.func).endswith("gettext_noop")
        and isinstance(node.args[0], ast.Constant)
    }
