"""The nine kinds of card, and which of them go into a match."""

from collections.abc import Mapping
from typing import Final, Literal, get_args

from games.engine import Piece, Value, gettext_noop

Card = Literal[
    "zombie",
    "weapon",
    "skip",
    "reverse",
    "trade",
    "special_delivery",
    "take_a_chance",
    "all_together_now",
    "no_weapons_allowed",
]
CARDS: tuple[Card, ...] = get_args(Card)

ZOMBIE: Final = "zombie"
WEAPON: Final = "weapon"
SKIP: Final = "skip"
REVERSE: Final = "reverse"
TRADE: Final = "trade"
SPECIAL_DELIVERY: Final = "special_delivery"
TAKE_A_CHANCE: Final = "take_a_chance"
ALL_TOGETHER_NOW: Final = "all_together_now"
NO_WEAPONS_ALLOWED: Final = "no_weapons_allowed"

NAMES: dict[Card, str] = {
    ZOMBIE: gettext_noop("Zombie"),
    WEAPON: gettext_noop("Weapon"),
    SKIP: gettext_noop("Skip"),
    REVERSE: gettext_noop("Reverse"),
    TRADE: gettext_noop("Trade"),
    SPECIAL_DELIVERY: gettext_noop("Special Delivery"),
    TAKE_A_CHANCE: gettext_noop("Come On, Take a Chance!"),
    ALL_TOGETHER_NOW: gettext_noop("All Together Now!"),
    NO_WEAPONS_ALLOWED: gettext_noop("No Weapons Allowed"),
}
EFFECTS: dict[Card, str] = {
    ZOMBIE: gettext_noop("You are out, unless you hold a weapon."),
    WEAPON: gettext_noop("Hold it to stop one zombie."),
    SKIP: gettext_noop("Your turn ends."),
    REVERSE: gettext_noop("Play changes direction."),
    TRADE: gettext_noop("Swap cards with a player."),
    SPECIAL_DELIVERY: gettext_noop("Make a player draw."),
    TAKE_A_CHANCE: gettext_noop("You draw again."),
    ALL_TOGETHER_NOW: gettext_noop("Everyone draws."),
    NO_WEAPONS_ALLOWED: gettext_noop("A player drops a weapon."),
}
PIECES = tuple(Piece(card, NAMES[card], EFFECTS[card], f"pieces/{card}.png") for card in CARDS)

MIN_PLAYERS, MAX_PLAYERS = 2, 6
BOX_SIZE = 18
BOX_WEAPONS = 3
# With more zombies than this, six players could not each be dealt something else.
MAX_ZOMBIES = BOX_SIZE - MAX_PLAYERS

WRONG_WEAPONS = gettext_noop("The box holds exactly 3 weapons.")
WRONG_ZOMBIES = gettext_noop("The box holds 1 to 12 zombies.")
WRONG_SIZE = gettext_noop("The box holds exactly 18 cards.")


class Deck(Value, frozen=True):
    """How many there are of each card."""

    zombie: int
    weapon: int
    skip: int
    reverse: int
    trade: int
    special_delivery: int
    take_a_chance: int
    all_together_now: int
    no_weapons_allowed: int

    def counts(self) -> dict[Card, int]:
        return {card: getattr(self, card) for card in CARDS}

    def cards(self) -> list[Card]:
        return [card for card in CARDS for _ in range(getattr(self, card))]


DEFAULT_BOX = Deck(
    zombie=2,
    weapon=3,
    skip=2,
    reverse=2,
    trade=2,
    special_delivery=2,
    take_a_chance=2,
    all_together_now=1,
    no_weapons_allowed=2,
)


def box_problem(counts: Mapping[str, int]) -> str | None:
    """Why these counts are not a box of this game. A card that is not named counts as none."""
    if not set(counts) <= set(CARDS):
        return gettext_noop("The box holds a card that this game does not have.")
    if any(count < 0 for count in counts.values()):
        return gettext_noop("A count cannot be negative.")
    if counts.get(WEAPON) != BOX_WEAPONS:
        return WRONG_WEAPONS
    if not 1 <= counts.get(ZOMBIE, 0) <= MAX_ZOMBIES:
        return WRONG_ZOMBIES
    if sum(counts.values()) != BOX_SIZE:
        return WRONG_SIZE
    return None


def weapons_in_play(players: int) -> int:
    return min(players - 1, BOX_WEAPONS)


def deck_in_play(box: Mapping[str, int], players: int) -> Deck:
    """The store's box, or the default one if that is empty, without the spare weapons."""
    if box and (problem := box_problem(box)):
        raise ValueError(problem)
    counts = {card: box.get(card, 0) for card in CARDS} if box else DEFAULT_BOX.counts()
    counts[WEAPON] = weapons_in_play(players)
    return Deck(*counts.values())
