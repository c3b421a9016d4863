"""Two bots that look only at the cards in their hand."""

from random import Random

from games.engine import Move, Observation
from not_another_zombie import cards
from not_another_zombie.cards import SKIP, WEAPON, Card
from not_another_zombie.state import Discard, Play


def at_random(observation: Observation, random: Random) -> Move:
    return random.choice(observation.legal_moves)


def sensible(observation: Observation, random: Random) -> Move:
    """Keeps a weapon, trades to get one, makes others draw, and takes no needless chance."""
    hand, moves = observation.private.hand, observation.legal_moves
    if observation.view.phase == "draw":
        return Play(SKIP) if Play(SKIP) in moves else moves[0]
    merits = [plain_merit(move, armed=WEAPON in hand) for move in moves]
    best = max(merits)
    return random.choice([move for move, merit in zip(moves, merits, strict=True) if merit == best])


def plain_merit(move: Move, *, armed: bool) -> int:
    """How much the sensible bot likes a play or a discard."""
    if isinstance(move, Discard):
        return -2 if move.card == WEAPON else 0
    assert isinstance(move, Play)
    return (_PLAY_ARMED if armed else _PLAY_UNARMED).get(move.card, 0)


_PLAY_ARMED: dict[Card, int] = {
    cards.SPECIAL_DELIVERY: 3,
    cards.NO_WEAPONS_ALLOWED: 2,
    cards.ALL_TOGETHER_NOW: 1,
    cards.TAKE_A_CHANCE: -1,
    cards.TRADE: -3,
}
_PLAY_UNARMED: dict[Card, int] = {
    cards.TRADE: 4,
    cards.SPECIAL_DELIVERY: 3,
    cards.NO_WEAPONS_ALLOWED: 2,
    cards.ALL_TOGETHER_NOW: -1,
    cards.TAKE_A_CHANCE: -1,
}
