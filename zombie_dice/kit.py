"""Tells `check_game` what the pieces are. Zombie Dice has no secrets."""

from collections import Counter

from games.kit import Kit
from zombie_dice.dice import spread
from zombie_dice.state import DiceState


class DiceKit(Kit):
    def pieces(self, state: DiceState) -> Counter[str]:
        turn = state.turn
        heaps = (turn.cup, turn.footsteps, turn.brain_dice, turn.shotguns, turn.set_aside)
        assert min(map(min, heaps)) >= 0
        dice: Counter[str] = Counter(die for heap in heaps for die in spread(heap))
        dice += Counter(santa=int(turn.helmet) + int(turn.drink))
        if state.phase == "roll_off" and state.options.double_feature:
            # A roll-off uses the base dice, so the three special ones are swapped out.
            dice.update(green=-1, yellow=-2, hunk=1, hottie=1, santa=1)
        return dice


KIT = DiceKit()
