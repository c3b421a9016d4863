"""The rules. Numbers in comments are those of the rulings on the rules page."""

from collections.abc import Iterable

from games.engine import MOVE_LIMIT, Chance, Event, Setup, Transition, rank
from not_another_zombie import cards, events
from not_another_zombie.cards import SKIP, WEAPON, ZOMBIE, Card
from not_another_zombie.state import (
    CardMove,
    CardOptions,
    Discard,
    Draw,
    ForcedDraws,
    Phase,
    Play,
    State,
)


def deal(setup: Setup[CardOptions], chance: Chance) -> Transition[State]:
    deck = cards.deck_in_play(setup.equipment, setup.players)
    harmless = chance.shuffled(card for card in deck.cards() if card != ZOMBIE)
    dealt = harmless[: setup.players]
    rest = harmless[setup.players :] + [card for card in deck.cards() if card == ZOMBIE]
    state = State(
        deck=deck,
        skip_before_draw=setup.options.skip_before_draw,
        pile=tuple(chance.shuffled(rest)),
        discards=(),
        hands=tuple((card,) for card in dealt),
        eliminated=(),
        turn_seat=setup.first_seat,
        direction=1,
        phase="draw",
        to_act=setup.first_seat,
        chain=(),
        moves=0,
    )
    deals = [events.Dealt(seat, card) for seat, card in enumerate(dealt)]
    return Transition(state, [*deals, events.TurnBegan(setup.first_seat)])


def legal_moves(state: State) -> list[CardMove]:
    seat = state.to_act
    if seat is None:
        return []
    hand = state.hands[seat]
    if state.phase == "draw":
        return [Draw(), Play(SKIP)] if state.skip_before_draw and SKIP in hand else [Draw()]
    # Ruling 6: out of turn, only the card just drawn.
    moves: list[CardMove] = []
    for card in dict.fromkeys(hand if seat == state.turn_seat else hand[-1:]):
        moves += _plays(state, seat, card)
        moves.append(Discard(card))
    return moves


def _plays(state: State, seat: int, card: Card) -> list[Play]:
    if card == WEAPON:
        return []
    if card not in (cards.TRADE, cards.SPECIAL_DELIVERY, cards.NO_WEAPONS_ALLOWED):
        return [Play(card)]
    return [
        Play(card, target)
        for target, hand in enumerate(state.hands)
        if target != seat and target not in state.eliminated and (hand or card != cards.TRADE)
    ]


def default_move(state: State) -> CardMove:
    """Ruling 18: the draw, or a discard that keeps a weapon where it can."""
    if state.phase == "draw":
        return Draw()
    discards = [move for move in legal_moves(state) if isinstance(move, Discard)]
    return min(reversed(discards), key=lambda move: move.card == WEAPON)


def apply(state: State, move: CardMove, chance: Chance) -> Transition[State]:
    seat = state.to_act
    assert seat is not None
    table = _Table(state, chance)
    table.moves += 1
    match move:
        case Draw():
            table.draw_for_turn(seat)
        case Discard(card):
            table.put_down(seat, card)
            table.events.append(events.Discarded(seat, card))
        case Play(card, target):
            table.play(seat, card, target)
    return table.settle()


def leave(state: State, seat: int, chance: Chance) -> Transition[State]:
    """Ruling 16: leaving is an elimination; a pending choice is dropped and owed draws go on."""
    if state.to_act is None or seat in state.eliminated:
        return Transition(state)
    table = _Table(state, chance)
    table.eliminate(seat, eaten=False)
    if seat != state.to_act:
        table.asked = (state.to_act, state.phase)
    return table.settle()


def ranks(state: State) -> tuple[int, ...]:
    """Those alive share first place; the rest follow the order of elimination."""
    lasted = {seat: place for place, seat in enumerate(state.eliminated)}
    return rank([lasted.get(seat, len(lasted)) for seat in range(len(state.hands))])


def seats_after(seat: int, direction: int, players: int) -> list[int]:
    return [(seat + step * direction) % players for step in range(1, players)]


class _Table:
    """The cards as they are moved about during one step. It never outlives that step."""

    def __init__(self, state: State, chance: Chance) -> None:
        self.before = state
        self.chance = chance
        self.pile = list(state.pile)
        self.discards = list(state.discards)
        self.hands = [list(hand) for hand in state.hands]
        self.eliminated = list(state.eliminated)
        self.turn_seat = state.turn_seat
        self.direction = state.direction
        self.chain = list(state.chain)
        self.moves = state.moves
        self.asked: tuple[int, Phase] | None = None
        self.events: list[Event] = []

    def draw_for_turn(self, seat: int) -> None:
        # Ruling 4: with an empty hand, first a card to hold.
        if not self.hands[seat]:
            self.draw(seat)
        if seat not in self.eliminated:
            self.draw(seat)

    def draw(self, seat: int, cause: Card | None = None, by: int | None = None) -> None:
        if not self.pile:
            # Nobody ever holds a zombie, so there is always something to shuffle.
            self.pile, self.discards = self.chance.shuffled(self.discards), []
            self.events.append(events.Reshuffled(len(self.pile)))
        card, hand = self.pile.pop(), self.hands[seat]
        self.events.append(events.Drew(seat, card, cause, by))
        if card != ZOMBIE:
            hand.append(card)
            if len(hand) == 2:
                self.asked = (seat, "choose")
        elif WEAPON in hand:
            self.put_down(seat, WEAPON)
            self.discards.append(ZOMBIE)
            self.events.append(events.Defended(seat))
        else:
            self.eliminate(seat, eaten=True)

    def put_down(self, seat: int, card: Card) -> None:
        self.hands[seat].remove(card)
        self.discards.append(card)

    def eliminate(self, seat: int, *, eaten: bool) -> None:
        lost, self.hands[seat] = self.hands[seat], []
        if eaten:
            lost.append(ZOMBIE)
        self.discards += lost
        self.eliminated.append(seat)
        self.events.append(events.Eliminated(seat, "zombie" if eaten else "left", tuple(lost)))

    def play(self, seat: int, card: Card, target: int | None) -> None:
        """A Skip needs nothing more: putting a card down ends the turn anyway (ruling 8)."""
        self.put_down(seat, card)
        self.events.append(events.Played(seat, card, target))
        match card, target:
            case cards.REVERSE, _:
                self.direction = -self.direction
                self.events.append(events.Reversed(self.direction))
            case cards.TRADE, int(other):
                (gave,), (got,) = self.hands[seat], self.hands[other]
                self.hands[seat], self.hands[other] = [got], [gave]
                self.events.append(events.Traded(seat, other, gave, got))
            case cards.NO_WEAPONS_ALLOWED, int(other):
                if found := WEAPON in self.hands[other]:
                    self.put_down(other, WEAPON)
                self.events.append(events.Searched(seat, other, found))
            case cards.SPECIAL_DELIVERY, int(other):
                self.owe(seat, card, [other])
            case cards.TAKE_A_CHANCE, _:
                self.owe(seat, card, [seat])
            case cards.ALL_TOGETHER_NOW, _:
                self.owe(seat, card, [seat, *self.living_after(seat)])

    def owe(self, seat: int, card: Card, drawers: Iterable[int]) -> None:
        self.chain.append(ForcedDraws(seat, card, drawer=seat, owed=tuple(drawers)))

    def living_after(self, seat: int) -> list[int]:
        around = seats_after(seat, self.direction, len(self.hands))
        return [other for other in around if other not in self.eliminated]

    def settle(self) -> Transition[State]:
        """Makes the owed draws, innermost first (ruling 10), until someone has to move."""
        while self.chain and not self.asked and not self.one_is_left():
            link = self.chain.pop()
            if link.owed:
                drawer = link.owed[0]
                self.chain.append(ForcedDraws(link.seat, link.card, drawer, link.owed[1:]))
                if drawer not in self.eliminated:
                    self.draw(drawer, link.card, link.seat)
        if self.one_is_left():
            return self.step(None, "over")
        if self.moves >= MOVE_LIMIT:
            self.events.append(events.MoveLimitReached())
            return self.step(None, "over")
        if self.asked:
            return self.step(*self.asked)
        self.turn_seat = self.living_after(self.turn_seat)[0]
        self.events.append(events.TurnBegan(self.turn_seat))
        return self.step(self.turn_seat, "draw")

    def one_is_left(self) -> bool:
        return len(self.eliminated) == len(self.hands) - 1

    def step(self, to_act: int | None, phase: Phase) -> Transition[State]:
        state = State(
            deck=self.before.deck,
            skip_before_draw=self.before.skip_before_draw,
            pile=tuple(self.pile),
            discards=tuple(self.discards),
            hands=tuple(map(tuple, self.hands)),
            eliminated=tuple(self.eliminated),
            turn_seat=self.turn_seat,
            direction=self.direction,
            phase=phase,
            to_act=to_act,
            chain=() if phase == "over" else tuple(self.chain),
            moves=self.moves,
        )
        return Transition(state, self.events)
