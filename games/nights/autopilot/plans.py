"""The check of a plan. Whatever would stop one of its rounds is refused when it is made."""

import math
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from games.engine import codec
from games.nights.models import Round
from games.nights.planning import table_sizes
from games.nights.running import lineup, rounds
from games.tables import services as tables
from games.tables.wire.serializers import GameField, OptionsField
from games.web.problems import Problem
from games.web.rest import CountField

MOST_PLANNED_ROUNDS = 30
LONGEST_ROUND_MINUTES = 600
BREAK_SECONDS, LONGEST_BREAK_SECONDS = 120, 3_600


class MinutesField(serializers.FloatField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=0.01, max_value=LONGEST_ROUND_MINUTES, **kwargs)

    def to_internal_value(self, data: Any) -> float:
        minutes = super().to_internal_value(data)
        if isinstance(data, bool) or not math.isfinite(minutes):
            self.fail("invalid")
        return int(minutes) if minutes.is_integer() else minutes


class RoundChoicesSerializer(serializers.Serializer):
    game = GameField()
    options = OptionsField(required=False)
    turn_seconds = CountField(
        required=False,
        allow_null=True,
        min_value=tables.SHORTEST_CLOCK,
        max_value=tables.LONGEST_CLOCK,
        help_text=f"{rounds.TURN_SECONDS} by default; null for no clock.",
    )
    table_size = CountField(
        required=False,
        allow_null=True,
        min_value=table_sizes.SMALLEST,
        max_value=table_sizes.LARGEST,
        help_text="The size to aim for.",
    )
    finalists = CountField(
        required=False,
        allow_null=True,
        min_value=2,
        max_value=table_sizes.LARGEST,
        help_text="Seats this many leaders at a final table.",
    )


class NewPlannedRoundSerializer(RoundChoicesSerializer):
    minutes = MinutesField(
        required=False, allow_null=True, help_text="After this long, time is called."
    )

    def to_internal_value(self, data: Any) -> dict[str, Any]:
        try:
            return _completed(super().to_internal_value(data))
        except Problem as problem:
            # As a validation error it says which round is wrong.
            raise serializers.ValidationError(dict(problem.errors)) from None


class NewPlanSerializer(serializers.Serializer):
    """The rounds that a night plays by itself."""

    rounds = serializers.ListField(
        child=NewPlannedRoundSerializer(), min_length=1, max_length=MOST_PLANNED_ROUNDS
    )
    break_seconds = CountField(default=BREAK_SECONDS, max_value=LONGEST_BREAK_SECONDS)

    def validate_rounds(self, planned: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if planned[0]["finalists"]:
            raise serializers.ValidationError(_("Play a round first: a final needs leaders."))
        return planned


def PlanField(**kwargs: Any) -> NewPlanSerializer:
    help_text = "With a plan the night needs no host. Null for none."
    return NewPlanSerializer(allow_null=True, help_text=help_text, **kwargs)


def _completed(given: dict[str, Any]) -> dict[str, Any]:
    options = tables.parse_options(tables.find_game(given["game"]), given.get("options"))
    planned = {
        "game": given["game"],
        "options": codec.to_json_value(options),
        "turn_seconds": given.get("turn_seconds", rounds.TURN_SECONDS),
        "table_size": given.get("table_size"),
        "finalists": given.get("finalists"),
    }
    if (planned["finalists"] or 0) > (most := lineup.most_seats(Round(**planned))):
        detail = _("A table seats at most %(most)d.") % {"most": most}
        raise serializers.ValidationError({"finalists": [detail]})
    return planned | {"minutes": given.get("minutes")}
