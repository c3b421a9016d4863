"""Works out each seat's part from the log, for matches that began before parts were counted."""

import json
from typing import Any

import msgspec
from django.db import migrations
from django.db.models import Q

from games.tables.decide.outcomes import parts_from_log


def count_parts(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    tables = apps.get_model("tables", "Table").objects.using(database)
    steps = apps.get_model("tables", "Step").objects.using(database)
    # A closed table still shows its result, which only a leaver, a bot or a clock can change.
    settled = Q(status="closed") & ~Q(state__contains='"left":true')
    settled &= ~Q(state__contains='"stand_in":true') & Q(state__contains='"turn_seconds":null')
    for code in list(tables.exclude(settled).values_list("code", flat=True)):
        state = json.loads(tables.values_list("state", flat=True).get(code=code))
        if state.get("match_version") is None or state.get("parts"):
            continue
        log = steps.filter(table_id=code, version__gte=state["match_version"]).order_by("version")
        records = [json.loads(record) for record in log.values_list("record", flat=True)]
        seats = state["seats"]
        bots = [number for number, seat in enumerate(seats) if seat.get("bot_level")]
        state["parts"] = parts_from_log(records, players=len(seats), bots=bots)
        actions = [record.get("action") or {} for record in records]
        movers = [action["seat"] for action in actions if action.get("type") == "move"]
        state["last_mover"] = movers[-1] if movers else None
        tables.filter(code=code).update(state=msgspec.json.encode(state).decode())


class Migration(migrations.Migration):
    dependencies = [("tables", "0002_blocks_and_quick_matches")]

    operations = [migrations.RunPython(count_parts, migrations.RunPython.noop)]
