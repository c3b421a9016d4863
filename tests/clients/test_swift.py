"""Swift is generated and read, and not compiled."""

import json
import re

from games.tables.wire import unions


def test_each_union_becomes_an_enum_that_decodes_by_its_discriminator(workshop):
    workshop.generate("-g", "swift6", "--global-property", "models,modelDocs=false")
    sources = {path.stem: path.read_text() for path in workshop.folder.rglob("*.swift")}
    schemas = json.loads((workshop.folder / "schema.json").read_text())["components"]["schemas"]
    names = [name for name, schema in schemas.items() if len(schema.get("oneOf", ())) > 1]
    assert {"Snapshot", "ServerMessage", "ZombieDiceEvent", "Move"} < set(names)
    for name in names:
        assert f"public enum {name}:" in sources[name]
        cases = dict(re.findall(r'case "(.+)":\s+self = \.type(\w+)\(', sources[name]))
        mapping = schemas[name]["discriminator"]["mapping"]
        assert cases == {value: target.rpartition("/")[2] for value, target in mapping.items()}
        assert unions.references(schemas[name]) <= sources.keys()
    assert "var view: ZombieDiceTableView" in sources["ZombieDiceSnapshot"]
    assert "var you: NotAnotherZombieGameYou?" in sources["NotAnotherZombieGameSnapshot"]
