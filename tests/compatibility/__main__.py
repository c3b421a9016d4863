"""`python -m tests.compatibility` writes the kept data and schema anew, from this checkout."""

import json
import tempfile

from tests.compatibility import ANSWERS, DUMP, FOLDER, SCHEMA, SETTINGS, store
from tests.support.players import ok
from tests.support.server import Server

with tempfile.TemporaryDirectory() as folder, Server(folder, **SETTINGS) as server:
    kept = store.fill(server, server.owner(store.PASSWORD))
    schema = ok(server.anonymous().get("schema/"))
    server.manage("backup", DUMP)
DUMP.chmod(0o644)
ANSWERS.write_text(json.dumps(kept, separators=(",", ":")) + "\n")
SCHEMA.write_text(json.dumps(schema, indent=1) + "\n")
print(f"Wrote {DUMP.name}, {ANSWERS.name} and {SCHEMA.name} in {FOLDER}")
