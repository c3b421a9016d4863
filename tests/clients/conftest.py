"""The generators and compilers, which `install-tools` puts in a folder of their own."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

DEFAULT_TOOLS = Path.home() / ".cache/gamenight/client-tools"
# No run is long enough to repay an optimising compiler.
JAVA = ("java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx2g")


class Workshop:
    """A folder with the served schema in it, where a client is generated and built."""

    def __init__(self, folder):
        self.folder = folder
        self.tools = Path(os.environ.get("GAMENIGHT_TEST_CLIENT_TOOLS", DEFAULT_TOOLS))

    def tool(self, pattern):
        found = sorted(self.tools.glob(pattern))
        if not found:
            pytest.skip("Needs the client generators: run tests/clients/install-tools.")
        return found[0]

    def run(self, program, *arguments, given=""):
        if not shutil.which(program):
            pytest.skip(f"Needs the program {program}: install Node.js 20 and Java 17, or later.")
        command = [program, *map(str, arguments)]
        done = subprocess.run(
            command, cwd=self.folder, input=given, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, (done.stdout + done.stderr)[-4000:]
        return done.stdout

    def java(self, *arguments, given=""):
        return self.run(*JAVA, *arguments, given=given)

    def generate(self, *arguments):
        jar = self.tool("python/openapi_generator_cli/openapi-generator.jar")
        self.java("-jar", jar, "generate", "-i", "schema.json", "-o", "generated", *arguments)


@pytest.fixture(scope="module")
def workshop(server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("client")
    (folder / "schema.json").write_bytes(server.anonymous().get("schema/").content)
    return Workshop(folder)


@pytest.fixture
def check_match(server):
    """Holds what an example printed against the server's own account of its match."""

    def check(output, game):
        said = dict(line.split(": ", 1) for line in output.splitlines())
        reader = server.anonymous()
        table = reader.table(said["Table"])
        assert (table["game"], table["status"]) == (game, "finished")
        assert said["Ranks"].split() == [str(rank) for rank in table["result"]["ranks"]]
        assert "timed_out" not in {event["type"] for event in reader.events(said["Table"])}
        names = {piece["name"] for piece in reader.get(f"games/{game}/").json()["pieces"]}
        assert set(said["Seen"].split("; ")) <= names

    return check
