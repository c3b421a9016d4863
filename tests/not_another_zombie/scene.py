"""A match with the cards laid out by hand."""

from collections import Counter

from games.engine import Playthrough, Setup
from games.engine.codec import to_json_value
from not_another_zombie.cards import CARDS, Deck
from not_another_zombie.events import Dealt, TurnBegan
from not_another_zombie.game import GAME
from not_another_zombie.state import CardOptions, Discard, Draw, Play, State

# What lies under the cards that a test names, so that the pile does not run out by accident.
FILLER = "skip skip skip zombie"


class Scene(Playthrough):
    """Each hand is a card's name, or "" for none. The pile is named from the top down."""

    def __init__(self, hands, pile, *, under=FILLER, discards="", turn=0, moves=0, **options):
        super().__init__(GAME, Setup(CardOptions(**options), len(hands)), "scene")
        pile, discards = f"{pile} {under}".split(), discards.split()
        counts = Counter([*hands, *pile, *discards])
        self.events = [Dealt(seat, card) for seat, card in enumerate(hands) if card]
        self.events.append(TurnBegan(turn))
        self.state = State(
            deck=Deck(*(counts[card] for card in CARDS)),
            skip_before_draw=self.setup.options.skip_before_draw,
            pile=tuple(reversed(pile)),
            discards=tuple(discards),
            hands=tuple(tuple(hand.split()) for hand in hands),
            eliminated=(),
            turn_seat=turn,
            direction=1,
            phase="draw",
            to_act=turn,
            chain=(),
            moves=moves,
        )

    def draw(self):
        self.move(Draw())
        return self

    def play(self, card, target=None):
        self.move(Play(card, target))
        return self

    def discard(self, card):
        self.move(Discard(card))
        return self

    @property
    def view(self):
        return GAME.view(self.state)

    @property
    def hands(self):
        return [" ".join(hand) for hand in self.state.hands]

    @property
    def legal(self):
        return set(GAME.legal_moves(self.state))

    def seen(self, kind, reader=None):
        """The events of one type so far, as JSON, as this reader saw them."""
        shown = to_json_value([GAME.show_event(event, reader) for event in self.events])
        return [event for event in shown if event.pop("type") == kind]

    @property
    def drawers(self):
        return [event["seat"] for event in self.seen("drew")]


def new_match(players, seed="seed", first_seat=0, equipment=None, **options):
    setup = Setup(CardOptions(**options), players, first_seat, equipment or {})
    return Playthrough(GAME, setup, str(seed))
