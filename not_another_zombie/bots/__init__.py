"""The computer's players, weakest first."""

from games.engine import BotLevel, gettext_noop
from not_another_zombie.bots.expert import expert
from not_another_zombie.bots.simple import at_random, sensible

LEVELS = (
    BotLevel(
        level="random",
        label=gettext_noop("Silly"),
        description=gettext_noop("Plays any card at all, and may even throw a weapon away."),
        names=("Wobbles", "Noodle", "Doodle", "Bumble", "Fumble", "Pickle"),
        choose=at_random,
    ),
    BotLevel(
        level="sensible",
        label=gettext_noop("Sensible"),
        description=gettext_noop("Keeps a weapon, makes others draw, and takes no needless risk."),
        names=("Scout", "Lantern", "Biscuit", "Compass", "Wellies", "Thermos"),
        choose=sensible,
    ),
    BotLevel(
        level="expert",
        label=gettext_noop("Expert"),
        description=gettext_noop("Counts the discards, remembers trades and guesses your card."),
        names=("Professor Grim", "Doctor Hollow", "Madame Moth", "Count Tally", "Owl", "Raven"),
        choose=expert,
    ),
)
