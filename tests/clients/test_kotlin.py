"""The Kotlin example, on a client that is generated from the served schema and compiled whole."""

import json
import os
from pathlib import Path

import pytest

from tests.support.players import CARDS, DICE, play_out, seated
from tests.support.server import ROOT

pytestmark = [pytest.mark.xdist_group("kotlin"), pytest.mark.timeout(600)]

EXAMPLE = ROOT / "examples/kotlin"
KOTLIN = "kotlin/libexec/kotlin/lib"
LIBRARIES = (
    f"{KOTLIN}/kotlin-stdlib.jar",
    "python/run_kotlin_kernel/jars/kotlinx-serialization-core-jvm-*.jar",
    "python/run_kotlin_kernel/jars/kotlinx-serialization-json-jvm-*.jar",
    "node_modules/allure-commandline/dist/plugins/jira-plugin/lib/okhttp-jvm-*.jar",
    "node_modules/allure-commandline/dist/plugins/jira-plugin/lib/okio-jvm-*.jar",
)


@pytest.fixture(scope="module")
def kotlin(workshop):
    """Runs a class of the compiled program."""
    libraries = os.pathsep.join(str(workshop.tool(pattern)) for pattern in LIBRARIES)
    plugin = workshop.tool(f"{KOTLIN}/kotlinx-serialization-compiler-plugin.jar")
    workshop.generate("-c", EXAMPLE / "generator.yaml")
    workshop.java(
        *("-cp", workshop.tool(f"{KOTLIN}/kotlin-compiler.jar")),
        "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler",
        *("-no-stdlib", "-no-reflect", "-nowarn", "-Xno-optimize", f"-Xplugin={plugin}"),
        *("-cp", libraries, "-d", "classes"),
        *("generated/src/main", EXAMPLE / "Play.kt", Path(__file__).with_name("Decode.kt")),
    )
    path = f"classes{os.pathsep}{libraries}"
    return lambda *arguments, given="": workshop.java("-cp", path, *arguments, given=given)


@pytest.mark.parametrize("game", [DICE, CARDS])
def test_it_plays(server, kotlin, check_match, game):
    check_match(kotlin("PlayKt", server.url, game), game)


def test_it_reads_the_sockets_of_every_game(server, kotlin):
    players = [server.guest("Ana"), server.guest("Bo")]
    received = []
    for game, options in ((DICE, {"goal": 5}), (CARDS, {}), ("grave-digger", {})):
        code = seated(players, game, options=options)
        with players[0].watch(code) as socket, players[0].socket("lobby/") as lobby:
            players[0].do(code, "start")
            play_out(players, code)
            socket.until(lambda table: table["result"])
            received += [lobby.next("lobby"), *socket.received]
    classes = kotlin("DecodeKt", given="\n".join(map(json.dumps, received))).split()
    assert len(classes) == len(received)
    assert {name.removeprefix("gamenight.models.") for name in classes} >= {
        "ServerMessage$LobbyWrapper",
        "ServerMessage$SnapshotWrapper",
        "UpdateMessage$ZombieDiceWrapper",
        "UpdateMessage$NotAnotherZombieGameWrapper",
        "UpdateMessage$GraveDiggerWrapper",
    }
