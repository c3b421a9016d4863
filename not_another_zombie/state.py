"""A match's options and state, what readers see of it, and the moves."""

from typing import Annotated, Literal

from msgspec import Meta

from games.engine import Move, Options, Value, gettext_noop
from not_another_zombie.cards import Card, Deck

Phase = Literal["draw", "choose", "over"]


class CardOptions(Options, frozen=True):
    skip_before_draw: Annotated[
        bool,
        Meta(
            title=gettext_noop("Skip before the draw"),
            description=gettext_noop(
                "House rule: a Skip that you hold may be played in place of your draw."
            ),
        ),
    ] = False


class ForcedDraws(Value, frozen=True):
    """A played card that makes players draw, and is not settled yet."""

    seat: int
    card: Card
    # Who last drew for this card, and who still must, in order.
    drawer: int
    owed: tuple[int, ...]


class State(Value, frozen=True):
    deck: Deck
    skip_before_draw: bool
    # The top card is the last.
    pile: tuple[Card, ...]
    discards: tuple[Card, ...]
    # By seat. Of two cards, the second is the one just drawn.
    hands: tuple[tuple[Card, ...], ...]
    # Seats in the order in which they went out.
    eliminated: tuple[int, ...]
    turn_seat: int
    direction: int
    phase: Phase
    to_act: int | None
    # Outermost first; empty between turns.
    chain: tuple[ForcedDraws, ...]
    moves: int


class CardView(Value, frozen=True):
    """What everyone may know of a card match."""

    alive: tuple[bool, ...]
    hand_sizes: tuple[int, ...]
    turn_seat: int
    direction: Annotated[int, Meta(description="1 towards higher seats, or -1.")]
    draw_pile: Annotated[int, Meta(description="How many cards are left to draw.")]
    discards: Annotated[tuple[Card, ...], Meta(description="Oldest first.")]
    deck: Annotated[Deck, Meta(description="All the cards in this match.")]
    eliminated: Annotated[tuple[int, ...], Meta(description="Seats, first out first.")]
    phase: Phase
    to_act: int | None
    chain: Annotated[
        tuple[ForcedDraws, ...],
        Meta(description="The played cards that led to the pending choice, outermost first."),
    ]
    zombie_chance: Annotated[float, Meta(description="That the next card drawn is a zombie.")]


class Hand(Value, frozen=True):
    hand: Annotated[
        tuple[Card, ...], Meta(description="Of two cards, the second is the one just drawn.")
    ]


class HiddenCards(Value, frozen=True):
    hands: tuple[tuple[Card, ...], ...]
    # The top card is the first.
    pile: tuple[Card, ...]


class Draw(Move, frozen=True, tag="draw"):
    pass


class Discard(Move, frozen=True, tag="discard"):
    card: Card


class Play(Move, frozen=True, tag="play"):
    card: Card
    target: int | None = None


CardMove = Draw | Discard | Play
