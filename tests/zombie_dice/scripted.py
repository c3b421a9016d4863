"""A match whose dice fall as a test says. Every move still goes through the real game."""

from msgspec.structs import replace

from games.engine import Setup, codec
from zombie_dice.dice import spread
from zombie_dice.game import GAME
from zombie_dice.moves import BUS, ROLL, STOP
from zombie_dice.options import DiceOptions
from zombie_dice.turn import prepare

DOUBLE_FEATURE = ("double_feature",)
SCHOOL_BUS = ("school_bus",)
HORDE = ("double_feature", "school_bus")


class LoadedChance:
    def __init__(self, draw, wanted):
        wanted = [tuple(pair.split()) for pair in wanted.split(",")]
        kept, cup = spread(draw.turn.footsteps), spread(draw.turn.cup)
        assert [die for die, _ in wanted[: len(kept)]] == kept, "List the footsteps first."
        assert len(wanted) == len(kept) + draw.count + draw.bus
        self.faces = [face for _, face in wanted]
        self.places = []
        for die, _ in wanted[len(kept) : len(kept) + draw.count]:
            self.places.append(cup.index(die))
            cup.remove(die)

    def below(self, bound):
        return self.places.pop(0)

    def choice(self, sides):
        assert self.faces[0] in sides
        return self.faces.pop(0)


class Match:
    def __init__(self, players=2, first_seat=0, scores=None, **options):
        self.state = GAME.setup(Setup(DiceOptions(**options), players, first_seat), None).state
        if scores:
            self.state = replace(self.state, scores=tuple(scores))
        self.events = []
        self.log = []

    @property
    def view(self):
        return codec.to_json_value(GAME.view(self.state))

    @property
    def to_act(self):
        return GAME.to_act(self.state)

    @property
    def result(self):
        return GAME.result(self.state)

    @property
    def moves(self):
        return [move["type"] for move in codec.to_json_value(GAME.legal_moves(self.state))]

    def heap(self, name):
        return {die: count for die, count in self.view[name].items() if count}

    def roll(self, dice):
        return self.move(ROLL, LoadedChance(prepare(self.state.turn), dice))

    def bus(self, dice):
        return self.move(BUS, LoadedChance(prepare(self.state.turn, bus=True), dice))

    def stop(self):
        return self.move(STOP, None)

    def bank(self, brains):
        """A whole turn that banks up to three brains."""
        faces = ["brain"] * brains + ["footsteps"] * (3 - brains)
        self.roll(", ".join(f"green {face}" for face in faces))
        return self.stop()

    def bust(self):
        return self.roll("red shotgun, red shotgun, red shotgun")

    def move(self, move, chance):
        assert move in GAME.legal_moves(self.state)
        return self._take(GAME.apply(self.state, move, chance))

    def leave(self, seat):
        return self._take(GAME.leave(self.state, seat, None))

    def _take(self, step):
        self.state = step.state
        self.log += step.events
        self.events = codec.to_json_value(step.events)
        return self
