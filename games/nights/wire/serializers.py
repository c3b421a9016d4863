"""The bodies that the nights' routes take."""

from datetime import UTC, datetime
from typing import Any, get_args
from zoneinfo import ZoneInfo

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from rest_framework import serializers

from games.nights.models import NIGHT_NAME_LENGTH
from games.nights.planning import table_sizes
from games.nights.running import rounds
from games.store.selectors import current_store
from games.tables import services as tables
from games.tables.wire.serializers import GameField, OptionsField
from games.web.rest import CountField, TextField

YEARS = range(2000, 2200)


def validate_start(moment: datetime) -> None:
    if moment.year not in YEARS:
        span = {"first": YEARS[0], "last": YEARS[-1]}
        raise ValidationError(_("Choose a year from %(first)d to %(last)d.") % span)


class StartField(serializers.DateTimeField):
    def __init__(self) -> None:
        help_text = "Without an offset, in the store's time zone."
        super().__init__(required=False, help_text=help_text)

    def default_timezone(self) -> Any:
        return ZoneInfo(current_store().time_zone)

    def enforce_timezone(self, value: datetime) -> datetime:
        # Before converting, which overflows near the ends of the calendar.
        validate_start(value)
        return super().enforce_timezone(value).astimezone(UTC)


class FamilyField(TextField):
    def __init__(self, **kwargs: Any) -> None:
        help_text = "People who give the same family name sit together. Empty for none."
        super().__init__(allow_blank=True, help_text=help_text, **kwargs)


class NewNightSerializer(serializers.Serializer):
    name = TextField(max_length=NIGHT_NAME_LENGTH)
    starts_at = StartField()
    listed = serializers.BooleanField(
        required=False, help_text="Whether the lobby shows the night and its tables; it does."
    )


class NightEditSerializer(NewNightSerializer):
    name = TextField(max_length=NIGHT_NAME_LENGTH, required=False)


class CheckInSerializer(serializers.Serializer):
    family = FamilyField(required=False)


class NewPlayerSerializer(CheckInSerializer):
    name = TextField(required=False, help_text="For a new guest.")
    username = serializers.CharField(required=False, max_length=150, help_text="For a member.")


class PlayerNameSerializer(serializers.Serializer):
    name = TextField()


class FamilySerializer(serializers.Serializer):
    family = FamilyField()


class SeatHolderSerializer(serializers.Serializer):
    holder = CountField(
        required=False, allow_null=True, help_text="A `player`; by default the caller."
    )


class NewRoundSerializer(serializers.Serializer):
    game = GameField()
    options = OptionsField(required=False)
    start = serializers.BooleanField(required=False, help_text="False makes a draft.")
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
    unfinished = serializers.ChoiceField(
        get_args(rounds.Unfinished),
        required=False,
        help_text="What to do about matches still in play; `refuse` by default.",
    )
    number = CountField(
        required=False, help_text="If this would not be the round's number, it is refused."
    )


class DraftMoveSerializer(serializers.Serializer):
    player = CountField()
    table = CountField(help_text="The table's `number`.")
    swap_with = CountField(required=False, allow_null=True, help_text="A `player` at that table.")


class VoidSerializer(serializers.Serializer):
    reason = TextField(required=False, allow_blank=True, max_length=200)
