"""Decides every stored match's outcomes anew from its log, and has all ratings follow.

No match gains or loses its rating here. The ledger only rates them again, which also finds out
who is provisional; a rating changes only downstream of a result that was untrue.
"""

import json
from collections import defaultdict
from datetime import timedelta
from typing import Any

from django.db import migrations
from django.db.models import Count, F, Q
from msgspec.structs import replace

from games.engine import rank
from games.tables.decide import outcomes

BATCH = 500
COUNTS_AS = {"won": "win", "drew": "draw", "lost": "loss", "left": "loss", None: ""}
CORRECTED = ["left", "played_for", "rank", "place", "outcome"]
# One tap on Leave wrote a step for each seat on the phone, in one transaction.
ONE_REQUEST = timedelta(seconds=1)


def correct_results(apps: Any, schema_editor: Any) -> None:
    Match, Participant = (apps.get_model("history", name) for name in ("Match", "Participant"))
    steps = apps.get_model("tables", "Step").objects.order_by("version")
    Participant.objects.update(place=F("rank"))
    over = Match.objects.exclude(status="playing").defer("options", "tallies").order_by("pk")
    careers, last = set(), 0
    while batch := list(over.filter(pk__gt=last).prefetch_related("participants")[:BATCH]):
        last, helped, changed = batch[-1].pk, _helped_versions(steps, batch), []
        for match in batch:
            players = list(match.participants.all())
            span = range(match.first_version, match.last_version + 1)
            parts = [outcomes.Part()] * len(players)
            # Most matches had no leaver, stand-in or clock, and their logs need not be read.
            if any(p.left for p in players) or any(v in span for v in helped[match.table_id]):
                parts = _parts(match, players, steps.filter(table_id=match.table_id))
            corrected = _correct(match, players, parts)
            changed += corrected
            careers |= {(player.user_id, match.game) for player in corrected if player.user_id}
        Participant.objects.bulk_update(changed, CORRECTED, batch_size=100)
    for user_id, game in careers:
        _recount(apps, user_id, game)
    apps.get_model("history", "Ledger").objects.update(rated_through=0)


def _helped_versions(steps: Any, matches: list[Any]) -> dict[str, list[int]]:
    """By table: where a clock ran out or a bot took a seat over."""
    helped = Q(record__contains='"timed_out"') | Q(record__contains='"bot_took_over"')
    found = steps.filter(helped, table_id__in={match.table_id for match in matches})
    versions = defaultdict(list)
    for table, version in found.values_list("table_id", "version"):
        versions[table].append(version)
    return versions


def _parts(match: Any, players: list[Any], steps: Any) -> list[outcomes.Part]:
    own = steps.filter(version__range=(match.first_version, match.last_version))
    records = [json.loads(record) for record in own.values_list("record", flat=True)]
    bots = {player.seat for player in players if player.kind == "bot"}
    parts = outcomes.parts_from_log(records, players=len(players), bots=bots)
    ending = records[-1].get("action", {}) if records else {}
    if ending.get("type") == "leave" and players[ending["seat"]].person is None:
        for seat in _left_with_a_companion(match, players, steps):
            parts[seat] = replace(parts[seat], left_after=0)
    return parts


def _left_with_a_companion(match: Any, players: list[Any], steps: Any) -> list[int]:
    """Whoever left took their companions out first, which could win them the match."""
    rows = steps.filter(
        version__range=(match.last_version, match.last_version + len(players)),
        at__lte=match.ended_at + ONE_REQUEST,
    )
    seats = []
    for record in rows.values_list("record", flat=True):
        event = json.loads(record)["events"][0]
        if event["type"] != "left":
            break
        seats.append(event["seat"])
        if players[event["seat"]].person is not None:
            return seats[1:]
    return []


def _correct(match: Any, players: list[Any], parts: list[outcomes.Part]) -> list[Any]:
    """Changes the players, and gives those who were stored wrongly."""
    teams = None if players[0].team is None else [player.team for player in players]
    ranks = [player.rank for player in players] if match.status == "finished" else None
    if ranks and teams:
        ranks = list(rank([-each for each in ranks], teams))
    finishes, wrong = outcomes.decide(ranks, parts, teams), []
    for player, part, finish in zip(players, parts, finishes, strict=True):
        stored = [getattr(player, field) for field in CORRECTED]
        player.left, player.played_for = part.forfeited, part.played_for
        player.rank = ranks[player.seat] if ranks else None
        player.place, player.outcome = finish.place, COUNTS_AS[finish.outcome]
        if stored != [getattr(player, field) for field in CORRECTED]:
            wrong.append(player)
    return wrong


def _recount(apps: Any, user_id: int, game: str) -> None:
    played = apps.get_model("history", "Participant").objects.filter(
        user_id=user_id, match__game=game, match__number__isnull=False, match__voided=False
    )
    record = played.aggregate(
        wins=Count("pk", filter=Q(outcome="win")),
        losses=Count("pk", filter=Q(outcome="loss")),
        draws=Count("pk", filter=Q(outcome="draw")),
    )
    apps.get_model("history", "Career").objects.filter(user_id=user_id, game=game).update(**record)


class Migration(migrations.Migration):
    dependencies = [("history", "0002_places_and_safeguards"), ("tables", "0001_initial")]

    operations = [migrations.RunPython(correct_results, migrations.RunPython.noop)]
