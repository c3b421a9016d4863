"""Tells `check_game` what the pieces are, and what is secret from whom."""

from collections import Counter
from random import Random

from games.engine import replace
from games.kit import Kit
from not_another_zombie import cards
from not_another_zombie.events import Reshuffled
from not_another_zombie.state import State


class CardKit(Kit):
    revealing_events = (Reshuffled,)

    def equipment(self, random: Random) -> dict[str, int]:
        if random.random() < 0.5:
            return {}
        zombies = random.randint(1, cards.MAX_ZOMBIES)
        actions: list[str] = [card for card in cards.CARDS if card not in ("zombie", "weapon")]
        rest = random.choices(actions, k=cards.BOX_SIZE - cards.BOX_WEAPONS - zombies)
        return {"zombie": zombies, "weapon": cards.BOX_WEAPONS, **Counter(rest)}

    def pieces(self, state: State) -> Counter[str]:
        held = [card for hand in state.hands for card in hand]
        return Counter([*state.pile, *state.discards, *held])

    def disguise(self, state: State, reader: int | None, random: Random) -> State:
        others = [hand for seat, hand in enumerate(state.hands) if seat != reader]
        unseen = [*state.pile, *(card for hand in others for card in hand)]
        random.shuffle(unseen)
        # Everyone knows that no hand holds a zombie.
        unseen.sort(key=lambda card: card != "zombie")
        hands = tuple(
            hand if seat == reader else tuple(unseen.pop() for _ in hand)
            for seat, hand in enumerate(state.hands)
        )
        random.shuffle(unseen)
        return replace(state, hands=hands, pile=tuple(unseen))


KIT = CardKit()
