"""The expert deals the hidden weapons many times over and weighs each move in each deal."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from games.engine import Move, Observation
from not_another_zombie import cards
from not_another_zombie.bots.memory import weapon_chances
from not_another_zombie.cards import WEAPON, ZOMBIE, Card
from not_another_zombie.rules import seats_after
from not_another_zombie.state import CardView, Discard, Draw, Play

SAMPLES = 100

# These were tuned on simulated games against the sensible bot.
# How many more turns of each player are looked at.
ROUNDS = 2
# What a weapon adds to a player's strength after those rounds.
WEAPON_WORTH = 0.3
# The chance, at each of its holder's draws, that a weapon has been traded or searched away.
WEAPON_LOSS = 0.4
# A draw that is survived brings a card to play, and so is worth a little.
DRAW_WORTH = 0.005
# What keeping a card for later adds to a player's strength.
KEEP_WORTH: dict[Card, float] = {
    cards.TRADE: 0.03,
    cards.SPECIAL_DELIVERY: 0.02,
    cards.NO_WEAPONS_ALLOWED: 0.01,
}


def expert(observation: Observation, random: Random) -> Move:
    moves = observation.legal_moves
    if len(moves) == 1:
        return moves[0]
    deals = _sample_armed_opponents(observation, random)
    return max(
        moves,
        key=lambda move: sum(
            times * _prospects(observation, move, armed) for armed, times in deals.items()
        ),
    )


def _unseen_weapons(observation: Observation) -> int:
    view: CardView = observation.view
    return view.deck.weapon - (*view.discards, *observation.private.hand).count(WEAPON)


def _sample_armed_opponents(observation: Observation, random: Random) -> Counter[frozenset[int]]:
    suspects = [
        (seat, chance)
        for seat, chance in enumerate(weapon_chances(observation))
        if chance and seat != observation.seat
    ]
    unseen = _unseen_weapons(observation)
    deals = (
        frozenset([seat for seat, chance in suspects if random.random() < chance])
        for _ in range(SAMPLES)
    )
    return Counter(armed for armed in deals if len(armed) <= unseen) or Counter([frozenset()])


def _prospects(observation: Observation, move: Move, armed_opponents: frozenset[int]) -> float:
    """Roughly the chance of winning after this move, if just these opponents are armed."""
    view: CardView = observation.view
    me, direction = observation.seat, view.direction
    hand = list(observation.private.hand)
    if isinstance(move, Play | Discard):
        hand.remove(move.card)
    armed = set(armed_opponents) | ({me} if WEAPON in hand else set())
    kept_worth = sum(KEEP_WORTH.get(card, 0) for card in hand)
    empty_handed = {seat for seat, size in enumerate(view.hand_sizes) if not size}

    draws: list[int] = []
    match move:
        case Draw() | Play(cards.TAKE_A_CHANCE):
            draws = [me]
        case Play(cards.SKIP) if not hand:
            empty_handed.add(me)
        case Play(cards.SPECIAL_DELIVERY, int(target)):
            draws = [target]
        case Play(cards.ALL_TOGETHER_NOW):
            draws = [me, *seats_after(me, direction, observation.players)]
        case Play(cards.REVERSE):
            direction = -direction
        case Play(cards.NO_WEAPONS_ALLOWED, int(target)) if target in armed:
            armed.remove(target)
            empty_handed.add(target)
        case Play(cards.TRADE, int(target)):
            kept_worth = -kept_worth
            if (me in armed) != (target in armed):
                armed ^= {me, target}
    draws += [seat for link in reversed(view.chain) for seat in link.owed]
    empty_handed -= set(draws)
    turn_order = [*seats_after(view.turn_seat, direction, observation.players), view.turn_seat]
    for seat in turn_order:
        draws += [seat, seat] if seat in empty_handed else [seat]
    draws += turn_order * (ROUNDS - 1)

    strengths = _strengths(
        view,
        [seat for seat in draws if view.alive[seat]],
        armed,
        weapons_in_pile=_unseen_weapons(observation) - len(armed_opponents),
    )
    strengths[me] *= 1 + kept_worth
    return strengths[me] / (sum(strengths) or 1)


def _strengths(
    view: CardView, draws: Sequence[int], armed: set[int], *, weapons_in_pile: int
) -> list[float]:
    """By seat: the chance of living through these draws, counted higher with a weapon."""
    with_weapon = [float(seat in armed) for seat in range(len(view.alive))]
    without = [float(alive and seat not in armed) for seat, alive in enumerate(view.alive)]
    for place, seat in enumerate(draws):
        if place < view.draw_pile:
            size, weapons = view.draw_pile, weapons_in_pile
            zombies = view.deck.zombie - view.discards.count(ZOMBIE)
        else:
            size, weapons = view.draw_pile + len(view.discards), view.deck.weapon - len(armed)
            zombies = view.deck.zombie
        bite = zombies / size
        find = min(weapons / size, 1 - bite)
        spend = bite + (1 - bite) * WEAPON_LOSS
        has, lacks = with_weapon[seat], without[seat]
        with_weapon[seat] = (has * (1 - spend) + lacks * find) * (1 + DRAW_WORTH)
        without[seat] = (has * spend + lacks * (1 - bite - find)) * (1 + DRAW_WORTH)
    return [
        has * (1 + WEAPON_WORTH) + lacks for has, lacks in zip(with_weapon, without, strict=True)
    ]
