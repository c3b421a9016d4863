from games.engine import Move


class Roll(Move, frozen=True, tag="roll"):
    """Roll three dice. On the bus, this gets off it."""


class Stop(Move, frozen=True, tag="stop"):
    """Bank this turn's brains."""


class TakeBus(Move, frozen=True, tag="bus"):
    """Get on the School Bus, or stay on it."""


ROLL, STOP, BUS = Roll(), Stop(), TakeBus()
