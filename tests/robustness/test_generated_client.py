"""Clients that openapi-python-client makes play each game, unedited.

One is made from the served schema, and one from the released schema.
"""

import importlib
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.compatibility import SCHEMA
from tests.support.players import CARDS, DICE

pytestmark = pytest.mark.xdist_group("robustness")


@pytest.fixture(scope="module", params=["served", "released"])
def generated(request, server, tmp_path_factory):
    folder, package = tmp_path_factory.mktemp("client"), f"{request.param}_client"
    is_released = request.param == "released"
    schema = SCHEMA.read_bytes() if is_released else server.anonymous().get("schema/").content
    (folder / "schema.json").write_bytes(schema)
    # Its hooks only format the output.
    (folder / "config.yaml").write_text("post_hooks: []")
    arguments = f"--path=schema.json --config=config.yaml --meta=none --output-path={package}"
    done = subprocess.run(
        [sys.executable, "-m", "openapi_python_client", "generate", *arguments.split()],
        cwd=folder,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "warning" not in done.stdout.lower()
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield SimpleNamespace(
            package=importlib.import_module(package),
            models=importlib.import_module(f"{package}.models"),
        )


def call(operation, client, *path, **arguments):
    package = type(client).__module__.partition(".")[0]
    module = importlib.import_module(f"{package}.api.{operation}")
    response = module.sync_detailed(*path, client=client, **arguments)
    return response.parsed


@pytest.mark.parametrize(("game", "prefix"), [(DICE, "ZombieDice"), (CARDS, "NotAnotherZombie")])
def test_it_plays_a_match_and_reads_its_history(server, generated, game, prefix):
    models = generated.models
    where = {"base_url": server.url, "httpx_args": {"trust_env": False}}
    stranger = generated.package.Client(**where, raise_on_unexpected_status=True)
    ana, ben = players = [
        generated.package.AuthenticatedClient(**where, token=signed_in.token)
        for name in ("Ana", "Ben")
        for signed_in in [call("auth.sign_in_as_guest", stranger, body=models.GuestRequest(name))]
    ]
    new_table = models.NewTableRequest(game=game, practice=True)
    if game == DICE:
        new_table.options = getattr(models, "Options", models.ZombieDiceDiceOptions)(goal=5)
    code = call("tables.create_table", ana, body=new_table).code
    call("tables.join_table", ben, code)
    assert call("tables.start_match", ben, code, body=models.StartRequest()).code == "not_host"
    table = call("tables.start_match", ana, code, body=models.StartRequest(first_seat=0))

    moves = 0
    while table.status == models.SnapshotStatus.PLAYING:
        player = players[table.to_act]
        table = call("tables.get_table", player, code)
        assert type(table.view).__name__.startswith(prefix)
        move = call("tables.get_hint", player, code).move
        assert move in table.you.legal_moves
        body = models.NewMoveRequest(version=table.version, move=move, key=f"move-{moves}")
        table = call("tables.make_move", player, code, body=body)
        moves += 1
    assert table.status == models.SnapshotStatus.FINISHED
    assert 1 in table.result.ranks

    (match,) = call("matches.list_matches", ben).results
    assert (str(match.id), match.game) == (table.match_id, game)
    assert call("matches.get_match", ana, match.id).result.ranks == table.result.ranks
    frames = call("matches.list_frames", ana, match.id).results
    assert len(frames) > moves
    assert type(frames[-1].view).__name__.startswith(prefix)
    assert frames[-1].view.to_dict() == table.view.to_dict()
    assert len(call("matches.get_match_record", ana, match.id).steps) == len(frames)
    checked = call("matches.verify_match", ana, match.id, commitment=table.commitment)
    assert checked.verdict == "verified"
    assert [each.game for each in call("me.get_profile", ana).games] == [game]

    # A generated model takes the first alternative that fits, so it must be the right one.
    events = call("tables.list_events", ana, code).results
    assert {type(event).__name__.startswith(("Table", prefix)) for event in events} == {True}
    assert type(table.options).__name__.startswith(prefix)
