"""What the contract suite cannot learn from a game itself: its pieces and its secrets.

Every registered game needs a kit here. A kit is written from the rules and reads the state
directly, so that a mistake in a game's own view functions cannot hide in it too.
"""

from collections import Counter

from hypothesis import strategies as st
from msgspec.structs import replace

from not_another_zombie import cards
from not_another_zombie.events import Reshuffled
from zombie_dice.dice import spread


class Kit:
    # The boxes that a store may have.
    equipment = st.just({})
    # Events that wipe from the view something that the same step showed to everyone.
    wiping_events = ()

    def pieces(self, state):
        """Every piece, wherever it is. It must come to the same in every state of a match."""
        raise NotImplementedError

    def disguise(self, state, reader, random):
        """The state with all that this reader may not know dealt anew."""
        return state


class DiceKit(Kit):
    def pieces(self, state):
        turn = state.turn
        heaps = (turn.cup, turn.footsteps, turn.brain_dice, turn.shotguns, turn.set_aside)
        assert min(map(min, heaps)) >= 0
        dice = Counter(die for heap in heaps for die in spread(heap))
        dice += Counter(santa=int(turn.helmet) + int(turn.drink))
        if state.phase == "roll_off" and state.options.double_feature:
            # A roll-off uses the base dice, so the three special ones are swapped out.
            dice.update(green=-1, yellow=-2, hunk=1, hottie=1, santa=1)
        return dice


@st.composite
def boxes(draw):
    zombies = draw(st.integers(1, cards.MAX_ZOMBIES))
    actions = st.sampled_from([card for card in cards.CARDS if card not in ("zombie", "weapon")])
    rest = draw(st.lists(actions, min_size=15 - zombies, max_size=15 - zombies))
    return {"zombie": zombies, "weapon": 3, **Counter(rest)}


class CardKit(Kit):
    equipment = st.just({}) | boxes()
    wiping_events = (Reshuffled,)

    def pieces(self, state):
        held = [card for hand in state.hands for card in hand]
        return Counter([*state.pile, *state.discards, *held])

    def disguise(self, state, reader, random):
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


class GraveKit(Kit):
    def pieces(self, state):
        buried = state.treasure in state.yard.undug
        return Counter(treasure=int(buried or state.yard.winner is not None))

    def disguise(self, state, reader, random):
        if state.yard.winner is not None:
            return state
        known_empty = None if reader is None else state.clues[reader]
        treasure = random.choice([grave for grave in state.yard.undug if grave != known_empty])
        empty = [grave for grave in {*state.yard.undug, *state.clues} if grave != treasure]
        clues = tuple(
            clue if seat == reader else random.choice(empty)
            for seat, clue in enumerate(state.clues)
        )
        return replace(state, treasure=treasure, clues=clues)


KITS = {
    "zombie-dice": DiceKit(),
    "not-another-zombie-game": CardKit(),
    "grave-digger": GraveKit(),
}
