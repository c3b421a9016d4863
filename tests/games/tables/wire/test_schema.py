import jsonschema
import pytest
from django.core.management import call_command

from tests.support.players import CARDS, DICE, ok, seated

HORDE = {"goal": 5, "expansions": ["double_feature", "school_bus"]}


def test_the_schema_is_valid_and_made_without_a_warning(db, tmp_path):
    path = tmp_path / "schema.yaml"
    call_command("spectacular", "--validate", "--fail-on-warn", file=path)
    assert "ZombieDice" in path.read_text()


@pytest.fixture
def component(server):
    components = ok(server.anonymous().get("schema/"))["components"]
    return lambda name: jsonschema.Draft202012Validator(
        {"$ref": f"#/components/schemas/{name}", "components": components}
    )


@pytest.mark.parametrize(("game", "options"), [(DICE, HORDE), (CARDS, {})])
def test_socket_messages_fit_their_components(server, component, game, options):
    ana = server.guest()
    code = seated([ana], game, options=options)
    sent, received = component("ClientMessage"), component("ServerMessage")
    with ana.watch(code) as socket, ana.socket("lobby/") as lobby:
        socket.send(type="react", reaction="haha")
        socket.send(type="nonsense")
        ana.do(code, "bots")
        ana.do(code, "start")
        while (table := socket.next("update")["table"])["status"] != "finished":
            if moves := table["you"]["legal_moves"]:
                move = {"type": "move", "version": table["version"], "move": moves[-1]}
                sent.validate(move)
                socket.send(**move)
        for message in [lobby.next("lobby"), *socket.received]:
            received.validate(message)


def test_the_components_are_tight_enough_to_refuse_nonsense(component):
    assert not component("Move").is_valid({"type": "play", "card": "ace"})
    assert not component("ZombieDiceTableView").is_valid({"scores": "high"})
    assert not component("ZombieDiceTableView").is_valid({"scores": [0, 0]})
    assert not component("Options").is_valid({"goal": 4})
    assert not component("ZombieDiceEvent").is_valid({"type": "joined", "seat": 0})
