"""Zombie Dice, as the engine's contract asks for it."""

from collections.abc import Sequence
from typing import Any

from games.engine import (
    Chance,
    Game,
    Hint,
    Move,
    Observation,
    Reaction,
    Setup,
    Statistic,
    Transition,
    gettext_noop,
)
from zombie_dice import bots, rules
from zombie_dice.coach import hints
from zombie_dice.events import EVENT_TYPES, Banked, Busted, Rolled
from zombie_dice.moves import ROLL, STOP, Roll, Stop, TakeBus
from zombie_dice.options import DiceOptions
from zombie_dice.pieces import PIECES
from zombie_dice.state import DiceState
from zombie_dice.view import DiceView, view


class ZombieDice(Game[DiceOptions, DiceState]):
    slug = "zombie-dice"
    name = gettext_noop("Zombie Dice")
    summary = gettext_noop("Roll for brains, and stop before the third shotgun gets you.")
    min_players = 2
    max_players = 12
    has_secrets = False

    options_type = DiceOptions
    state_type = DiceState
    view_type = DiceView
    move_types = (Roll, Stop, TakeBus)
    event_types = EVENT_TYPES
    piece_kinds = PIECES

    bots = bots.BOTS
    default_bot = "classic"
    reactions = (
        Reaction("one_more", "🎲", gettext_noop("One more roll!")),
        Reaction("stop", "✋", gettext_noop("Quit while you're ahead!")),
    )
    statistics = (
        Statistic(gettext_noop("Best single turn"), "best", "best_turn"),
        Statistic(gettext_noop("Bust rate"), "rate", "busts", per="turns"),
        Statistic(gettext_noop("Brains banked"), "total", "brains"),
        Statistic(gettext_noop("Most brains lost in one bust"), "best", "worst_bust"),
        Statistic(gettext_noop("Rolls"), "total", "rolls"),
    )

    def setup(self, setup: Setup[DiceOptions], chance: Chance) -> Transition[DiceState]:
        return Transition(rules.setup(setup))

    def to_act(self, state: DiceState) -> int | None:
        return state.to_act

    def legal_moves(self, state: DiceState) -> Sequence[Move]:
        return rules.legal_moves(state)

    def apply(self, state: DiceState, move: Move, chance: Chance) -> Transition[DiceState]:
        return rules.apply(state, move, chance)

    def leave(self, state: DiceState, seat: int, chance: Chance) -> Transition[DiceState]:
        return rules.leave(state, seat)

    def default_move(self, state: DiceState) -> Move:
        return STOP if state.turn.rolled else ROLL

    def view(self, state: DiceState) -> DiceView:
        return view(state)

    def result(self, state: DiceState) -> Sequence[int] | None:
        return rules.ranks(state) if state.phase == "over" else None

    def standing(self, state: DiceState) -> Sequence[int]:
        return rules.ranks(state)

    def is_beaten(self, state: DiceState, seat: int) -> bool:
        return bool(state.tied) and state.side_of(seat) not in state.tied

    def teams(self, options: DiceOptions, players: int) -> Sequence[int] | None:
        return [seat % (players // 2) for seat in range(players)] if options.teams else None

    def seating_problem(self, options: DiceOptions, players: int) -> str | None:
        if options.teams and (players < 4 or players % 2):
            return gettext_noop("Teams need an even number of players, and at least four.")
        return None

    def tally(self, events: Sequence[Any], seat: int) -> dict[str, int]:
        own = [e for e in events if isinstance(e, (Rolled, Banked, Busted)) and e.seat == seat]
        # A roll-off cannot bust, so counting it as a turn would flatter the bust rate.
        banked = [e.brains for e in own if isinstance(e, Banked) and e.forced_by != "roll_off"]
        lost = [e.brains for e in own if isinstance(e, Busted)]
        return {
            "turns": len(banked) + len(lost),
            "busts": len(lost),
            "brains": sum(e.brains for e in own if isinstance(e, Banked)),
            "best_turn": max(banked, default=0),
            "worst_bust": max(lost, default=0),
            "rolls": sum(isinstance(e, Rolled) for e in own),
        }

    def hint(self, observation: Observation) -> Hint | None:
        return hints.hint(observation)


GAME = ZombieDice()
