"""The schema's unions, with an outside game that shares names with ours."""

from typing import Literal

import jsonschema
import pytest
from drf_spectacular.generators import SchemaGenerator

from games.engine import Event, Value, registry
from games.kit.starter_game.game import Rules
from games.tables.wire import unions
from tests.support.players import CARDS, DICE, ok, play_out, seated

# Its components would begin like those of the nights, which have a `NightView`.
CLASHING = "night"


class You(Value, frozen=True):
    hand: tuple[int, ...]


class Snapshot(Event, frozen=True, tag="rolled"):
    dice: int | str
    luck: float | int | Literal["none"] | None = None
    square: tuple[int, int] = (0, 0)
    sale: tuple[int, str] = (0, "")


class Clashing(Rules):
    """Like the card game, it has the move `play` and the events `dealt` and `played`."""

    slug = CLASHING
    private_type = You
    event_types = (*Rules.event_types, Snapshot)

    def private(self, state, seat):
        return You(state.hands[seat])


@pytest.fixture(scope="module")
def document():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(registry, "_games", dict(registry._games))
        patch.setattr(registry, "_equipment", dict(registry._equipment))
        registry.register(Clashing())
        yield SchemaGenerator().get_schema(public=True)


def behind(document, schema):
    return document["components"]["schemas"][schema["$ref"].rpartition("/")[2]]


def validator(document, name):
    return jsonschema.Draft202012Validator(
        {"$ref": f"#/components/schemas/{name}", "components": document["components"]}
    )


def fixed_values(document, schema, field):
    schema = behind(document, schema)
    if "oneOf" in schema:
        return set().union(*(fixed_values(document, each, field) for each in schema["oneOf"]))
    assert field in schema["required"]
    return set(schema["properties"][field]["enum"])


def test_every_union_has_a_discriminator_that_tells_its_members_apart(document):
    found = 0
    for node in unions.nodes(document):
        members = node.get("oneOf", []) + node.get("anyOf", [])
        if len([member for member in members if member != {"type": "null"}]) > 1:
            found += 1
            field, mapping = (node["discriminator"][key] for key in ("propertyName", "mapping"))
            assert sorted(mapping.values()) == sorted(member["$ref"] for member in node["oneOf"])
            for value, target in mapping.items():
                assert fixed_values(document, {"$ref": target}, field) == {value}
    assert found > 20


def test_every_reference_leads_somewhere(document):
    """An answer with a game's view, options or events must have a field `game`."""
    assert unions.references(document) - document["components"]["schemas"].keys() == set()
    assert "standings" in document["components"]["schemas"]["NightView"]["properties"]


def test_a_tuple_is_a_list_of_fixed_length(document):
    fields = document["components"]["schemas"]["NightGameSnapshot"]["properties"]
    square, sale = fields["square"], fields["sale"]
    assert (square["items"], square["minItems"], square["maxItems"]) == ({"type": "integer"}, 2, 2)
    assert sale["items"] == {}
    assert not any("prefixItems" in node for node in unions.nodes(document))


@pytest.mark.parametrize("game", [DICE, CARDS, CLASHING])
def test_answers_fit_their_own_game_and_no_other(api, document, game):
    players = api.guests(2)
    code = seated(players, game, options={"goal": 5} if game == DICE else {})
    waiting = players[0].table(code)
    playing = players[0].do(code, "start", first_seat=0)
    finished = play_out(players, code)
    events = ok(players[0].get(f"tables/{code}/events/"))
    frames = ok(players[0].get(f"matches/{finished['match_id']}/replay/"))

    snapshots = validator(document, "Snapshot")
    for table in (waiting, playing, finished):
        snapshots.validate(table)
    for move in playing["you"]["legal_moves"]:
        validator(document, "Move").validate(move)
    for name, answer in (("Snapshot", playing), ("EventPage", events), ("FramePage", frames)):
        validator(document, name).validate(answer)
        for other in {DICE, CARDS, CLASHING} - {game}:
            assert not validator(document, name).is_valid(answer | {"game": other})
    if game != DICE:
        wrong_hand = [1] if game == CARDS else ["weapon"]
        assert not snapshots.is_valid(playing | {"you": playing["you"] | {"hand": wrong_hand}})
