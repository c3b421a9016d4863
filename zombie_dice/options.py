"""A table's options. The site builds its form from their titles and descriptions."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import force_setattr

from games.engine import Options, gettext_noop

Ending = Literal["finish_round", "last_chance", "sudden_death"]
Tiebreak = Literal["extra_round", "shared", "roll_off"]
Expansion = Literal["double_feature", "school_bus"]


class DiceOptions(Options, frozen=True):
    goal: Annotated[
        int,
        Meta(
            ge=5,
            le=50,
            title=gettext_noop("Brains to win"),
            description=gettext_noop("13 is the classic game, and 20 a longer race."),
        ),
    ] = 13
    ending: Annotated[
        Ending,
        Meta(
            title=gettext_noop("Ending"),
            description=gettext_noop("What happens once somebody has banked enough brains."),
            extra_json_schema={
                "x-labels": {
                    "finish_round": gettext_noop("Finish the round"),
                    "last_chance": gettext_noop("Last chance: one more turn for all the others"),
                    "sudden_death": gettext_noop("Sudden death: first to the goal wins"),
                }
            },
        ),
    ] = "finish_round"
    tiebreak: Annotated[
        Tiebreak,
        Meta(
            title=gettext_noop("Tiebreak"),
            description=gettext_noop("What happens when the leaders finish level."),
            extra_json_schema={
                "x-labels": {
                    "extra_round": gettext_noop("The leaders play an extra round"),
                    "shared": gettext_noop("The leaders share the win"),
                    "roll_off": gettext_noop("Roll-off: one roll each"),
                }
            },
        ),
    ] = "extra_round"
    teams: Annotated[
        bool,
        Meta(
            title=gettext_noop("Teams"),
            description=gettext_noop("Pairs share a score. Needs 4, 6, 8, 10 or 12 players."),
        ),
    ] = False
    expansions: Annotated[
        tuple[Expansion, ...],
        Meta(
            max_length=8,
            title=gettext_noop("Expansions"),
            description=gettext_noop("Both together make the Horde Edition."),
            extra_json_schema={
                "x-labels": {
                    "double_feature": gettext_noop("Double Feature: Hunk, Hottie and Santa"),
                    "school_bus": gettext_noop("School Bus: one big, risky die"),
                }
            },
        ),
    ] = ()
    show_odds: Annotated[
        bool,
        Meta(
            title=gettext_noop("Show the odds"),
            description=gettext_noop("Shows the chance that the next roll is a bust."),
        ),
    ] = True

    def __post_init__(self) -> None:
        # One spelling for each set of expansions, so that equal options compare equal.
        force_setattr(self, "expansions", tuple(sorted(set(self.expansions))))

    @property
    def double_feature(self) -> bool:
        return "double_feature" in self.expansions

    @property
    def school_bus(self) -> bool:
        return "school_bus" in self.expansions
