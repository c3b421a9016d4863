"""Not Another Zombie Game, as the engine hosts it."""

from collections import Counter
from collections.abc import Sequence

from games.engine import (
    Chance,
    Event,
    Game,
    Hint,
    Observation,
    Setup,
    Statistic,
    Transition,
    gettext_noop,
)
from not_another_zombie import bots, cards, hints, odds, rules
from not_another_zombie.events import (
    EVENT_TYPES,
    Defended,
    Drew,
    Eliminated,
    Searched,
    TurnBegan,
    as_seen_by,
)
from not_another_zombie.state import (
    CardMove,
    CardOptions,
    CardView,
    Discard,
    Draw,
    Hand,
    HiddenCards,
    Play,
    State,
)


class NotAnotherZombieGame(Game[CardOptions, State]):
    slug = "not-another-zombie-game"
    name = gettext_noop("Not Another Zombie Game")
    summary = gettext_noop("Draw a card and hope it is no zombie. The last player alive wins.")
    min_players = cards.MIN_PLAYERS
    max_players = cards.MAX_PLAYERS

    options_type = CardOptions
    state_type = State
    view_type = CardView
    private_type = Hand
    move_types = (Draw, Discard, Play)
    event_types = EVENT_TYPES
    piece_kinds = cards.PIECES

    bots = bots.LEVELS
    default_bot = "sensible"
    statistics = (
        Statistic(gettext_noop("Most turns in one match"), "best", "turns"),
        Statistic(gettext_noop("Zombies fought off"), "total", "defended"),
        Statistic(gettext_noop("Zombies met with a weapon"), "rate", "defended", per="zombies"),
        Statistic(gettext_noop("Weapons confiscated"), "total", "confiscated"),
        Statistic(gettext_noop("Opponents sent to the zombies"), "total", "knockouts"),
    )

    def setup(self, setup: Setup[CardOptions], chance: Chance) -> Transition[State]:
        return rules.deal(setup, chance)

    def to_act(self, state: State) -> int | None:
        return state.to_act

    def legal_moves(self, state: State) -> Sequence[CardMove]:
        return rules.legal_moves(state)

    def apply(self, state: State, move: CardMove, chance: Chance) -> Transition[State]:
        return rules.apply(state, move, chance)

    def leave(self, state: State, seat: int, chance: Chance) -> Transition[State]:
        return rules.leave(state, seat, chance)

    def default_move(self, state: State) -> CardMove:
        return rules.default_move(state)

    def result(self, state: State) -> Sequence[int] | None:
        return rules.ranks(state) if state.phase == "over" else None

    def standing(self, state: State) -> Sequence[int]:
        return rules.ranks(state)

    def is_beaten(self, state: State, seat: int) -> bool:
        return seat in state.eliminated

    def view(self, state: State) -> CardView:
        return CardView(
            alive=tuple(seat not in state.eliminated for seat in range(len(state.hands))),
            hand_sizes=tuple(map(len, state.hands)),
            turn_seat=state.turn_seat,
            direction=state.direction,
            draw_pile=len(state.pile),
            discards=state.discards,
            deck=state.deck,
            eliminated=state.eliminated,
            phase=state.phase,
            to_act=state.to_act,
            chain=state.chain,
            zombie_chance=float(odds.zombie_chance(state.deck, len(state.pile), state.discards)),
        )

    def private(self, state: State, seat: int) -> Hand:
        return Hand(state.hands[seat])

    def show_event(self, event: Event, seat: int | None) -> Event:
        return as_seen_by(event, seat)

    def reveal(self, state: State) -> HiddenCards:
        return HiddenCards(hands=state.hands, pile=state.pile[::-1])

    def hint(self, observation: Observation) -> Hint:
        return hints.advise(observation)

    def tally(self, events: Sequence[Event], seat: int) -> dict[str, int]:
        tally = Counter(turns=0, zombies=0, defended=0, confiscated=0, knockouts=0)
        forced_by = None
        for event in events:
            match event:
                case TurnBegan():
                    tally["turns"] += event.seat == seat
                case Drew():
                    forced_by = event.by
                    tally["zombies"] += event.seat == seat and event.card == cards.ZOMBIE
                case Defended():
                    tally["defended"] += event.seat == seat
                case Searched(found=True):
                    tally["confiscated"] += event.seat == seat
                case Eliminated(reason="zombie"):
                    tally["knockouts"] += forced_by == seat != event.seat
        return dict(tally)


GAME = NotAnotherZombieGame()
