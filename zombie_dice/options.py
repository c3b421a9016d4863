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
            description=gettext_noop(
                "Once somebody reaches the goal, last chance gives all the others one more turn, "
                "and sudden death ends the match at once."
            ),
            extra_json_schema={
                "x-labels": {
                    "finish_round": gettext_noop("Finish the round"),
                    "last_chance": gettext_noop("Last chance"),
                    "sudden_death": gettext_noop("Sudden death"),
                }
            },
        ),
    ] = "finish_round"
    tiebreak: Annotated[
        Tiebreak,
        Meta(
            title=gettext_noop("Tiebreak"),
            description=gettext_noop("For leaders who finish level. A roll-off is one roll each."),
            extra_json_schema={
                "x-labels": {
                    "extra_round": gettext_noop("Extra round"),
                    "shared": gettext_noop("Shared win"),
                    "roll_off": gettext_noop("Roll-off"),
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
            description=gettext_noop(
                "Double Feature brings the Hunk, the Hottie and Santa, and the School Bus is "
                "one big, risky die. Together they make the Horde Edition."
            ),
            extra_json_schema={
                "x-labels": {
                    "double_feature": gettext_noop("Double Feature"),
                    "school_bus": gettext_noop("School Bus"),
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
