"""The TypeScript example, on types that are generated from the served schema."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.players import CARDS, DICE
from tests.support.server import ROOT

pytestmark = pytest.mark.xdist_group("typescript")

EXAMPLE = ROOT / "examples/typescript/play.ts"
STRICTLY = ("--strict", "--noUncheckedIndexedAccess", "--module", "nodenext", "--target", "es2022")


@pytest.fixture(scope="module")
def built(workshop):
    (workshop.folder / "node_modules").symlink_to(workshop.tool("node_modules"))
    (workshop.folder / "package.json").write_text('{"type": "module"}')
    for source in (EXAMPLE, Path(__file__).with_name("types.ts")):
        shutil.copy(source, workshop.folder)
    generator = workshop.tool("node_modules/openapi-typescript/bin/cli.js")
    workshop.run("node", generator, "schema.json", "-o", "schema.ts")
    compiler = workshop.tool("node_modules/typescript/bin/tsc")
    workshop.run("node", compiler, *STRICTLY, "--skipDefaultLibCheck", "play.ts", "types.ts")
    return workshop


def test_the_example_has_no_cast():
    code = re.sub(r"/\*\*.*?\*/|(?<!:)//(?! @ts-).*", "", EXAMPLE.read_text())
    assert re.findall(r"\bas\b|\bany\b|@ts-|[\w)\]]!|[=(] ?<\w", code) == []


@pytest.mark.parametrize("game", [DICE, CARDS])
def test_it_plays(server, built, check_match, game):
    check_match(built.run("node", "play.js", server.url, game), game)
