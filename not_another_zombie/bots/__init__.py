"""The computer's players, weakest first."""

from games.engine import BotLevel, gettext_noop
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
)
