"""Positions and whole matches that the real rules lead to."""

from random import Random

from games.engine import Chance, Playthrough, Setup
from zombie_dice.game import GAME
from zombie_dice.moves import STOP
from zombie_dice.turn import new_turn, prepare, resolve, throw


def turns(options, count):
    """Most busts are rolled again, so that many turns run through the cup more than once."""
    random, found = Random(0), []
    turn = first = new_turn(double_feature=options.double_feature, school_bus=options.school_bus)
    while len(found) < count:
        draw = prepare(turn, turn.can_take_bus and random.random() < 0.4)
        after = resolve(draw.turn, throw(draw, Chance("wander", random.getrandbits(32)))).turn
        if not after.busted and after.bus != "stopped":
            found.append(turn := after)
        elif random.random() < 0.2:
            turn = first
    return found


def steps(options, players, seed, leaver=None):
    """A match of careless moves: yields it after the set-up and each step, with the move made."""
    random = Random(seed)
    match = Playthrough(GAME, Setup(options, players, random.randrange(players)), str(seed))
    yield match, None
    while match.result is None:
        if leaver is not None and match.steps == 9:
            match.leave(leaver)
            yield match, None
            continue
        moves = GAME.legal_moves(match.state)
        move = STOP if STOP in moves and match.state.turn.brains > 2 else random.choice(moves)
        match.move(move)
        yield match, move
