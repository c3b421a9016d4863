"""What describes a round, whether a host starts it or a plan does."""

from rest_framework import serializers

from games.nights.planning import table_sizes
from games.nights.running import rounds
from games.tables import services as tables
from games.tables.wire.serializers import GameField, OptionsField
from games.web.rest import CountField


class RoundFields(serializers.Serializer):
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
