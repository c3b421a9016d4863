"""A position as a client states it, checked against what can occur in a match."""

from typing import Annotated, Literal

from django.utils.translation import gettext as _
from msgspec import Meta
from msgspec.structs import astuple, replace

from games.engine import Value
from games.web import problems
from zombie_dice.dice import BRAINS, CUP_DICE, HEROES, NO_DICE, PLACE, SIDES, Counts, together
from zombie_dice.game import GAME
from zombie_dice.options import DiceOptions
from zombie_dice.solver import Standing
from zombie_dice.solver.turn_graph import LONGEST_LAP
from zombie_dice.turn import DICE_IN_A_ROLL, Turn, new_turn

MOST_BRAINS = 999

Brains = Annotated[int, Meta(ge=0, le=MOST_BRAINS)]
Count = Annotated[int, Meta(ge=0, le=LONGEST_LAP)]


class DiceHeap(Value, frozen=True, forbid_unknown_fields=True):
    """A number for each kind of die. The last three need Double Feature."""

    green: Count = 0
    yellow: Count = 0
    red: Count = 0
    hunk: Count = 0
    hottie: Count = 0
    santa: Count = 0


class DicePosition(Value, frozen=True, forbid_unknown_fields=True):
    """Dice that are not listed show brains. The fields after `shotguns` are for expansions."""

    scores: Annotated[
        tuple[Brains, ...],
        Meta(
            min_length=GAME.min_players,
            max_length=GAME.max_players,
            description="In the order of the round; one for each team when there are teams.",
        ),
    ]
    seat: Annotated[
        int, Meta(ge=0, lt=GAME.max_players, description="The place in `scores` of who decides.")
    ]
    brains: Annotated[Brains, Meta(description="This turn's brains, not yet banked.")]
    cup: DiceHeap
    footsteps: DiceHeap
    shotguns: DiceHeap
    shotgun_total: Annotated[
        Count | None, Meta(description="With doubles and the bus's. Default: one for each die.")
    ] = None
    helmet: bool = False
    drink: bool = False
    rescuable: Annotated[
        DiceHeap | None,
        Meta(description="The brains that a rescue would take. Default: the Hunk 2, the others 1."),
    ] = None
    on_bus: bool = False
    bus: Annotated[
        Literal["waiting", "riding", "gone"] | None,
        Meta(description="Default: `riding` with `on_bus`, and otherwise `waiting`."),
    ] = None
    set_aside: Annotated[DiceHeap, Meta(description="Footsteps left by staying on the bus.")] = (
        DiceHeap()
    )


def read_standing(position: DicePosition, options: DiceOptions) -> Standing:
    """Raises the problem `invalid`."""
    scores, place = position.scores, position.seat
    _require(place < len(scores), _("The seat must be a place in the scores, counted from 0."))
    _require(
        not options.teams or 2 * len(scores) <= GAME.max_players,
        _("With teams, give one score for each team: at most %d.") % (GAME.max_players // 2),
    )
    finished = [other for other, score in enumerate(scores) if score >= options.goal]
    if not finished:
        return Standing(options, scores, place)
    _require(
        options.ending != "sudden_death",
        _("In sudden death the game is over as soon as somebody has reached the goal."),
    )
    if place in finished:
        return _tiebreak(scores, place, options)

    waiting = list(range(place + 1, len(scores)))
    if options.ending == "last_chance":
        waiting += range(place)
        waiting = waiting[: min(waiting.index(other) for other in finished)]
    _require(
        not set(waiting) & set(finished),
        _("A player later in the round has reached the goal, so the game is already over."),
    )
    return Standing(options, scores, place, "last_round", tuple(waiting))


def read_turn(position: DicePosition, options: DiceOptions) -> Turn:
    """Raises the problem `invalid`."""
    first = new_turn(double_feature=options.double_feature, school_bus=options.school_bus)
    turn = Turn(
        cup=astuple(position.cup),
        footsteps=astuple(position.footsteps),
        shotguns=astuple(position.shotguns),
        set_aside=astuple(position.set_aside),
        brains=position.brains,
        shotgun_total=position.shotgun_total or sum(astuple(position.shotguns)),
        helmet=position.helmet,
        drink=position.drink,
        bus=position.bus or ("riding" if position.on_bus else first.bus),
    )
    _check_expansions(position, turn, options)
    brain_dice = _brain_dice(turn, first.cup)
    turn = replace(turn, brain_dice=brain_dice, rescuable=_rescuable(position, brain_dice))
    if turn == first:
        return turn
    _check_dice(turn, options)
    _check_brains(turn, options)
    return replace(turn, rolled=True)


def _tiebreak(scores: tuple[int, ...], place: int, options: DiceOptions) -> Standing:
    own = scores[place]
    _require(
        max(scores[place:]) == own and sum(score >= own for score in scores) > 1,
        _(
            "A player who has reached the goal rolls again only in a tiebreak, "
            "and those who have yet to play in it are level."
        ),
    )
    _require(
        options.tiebreak == "extra_round",
        _("With this tiebreak, leaders who are level have no decision left to make."),
    )
    waiting = [other for other in range(place + 1, len(scores)) if scores[other] == own]
    return Standing(options, scores, place, "tiebreak", tuple(waiting))


def _check_expansions(position: DicePosition, turn: Turn, options: DiceOptions) -> None:
    _require(
        options.double_feature or not (turn.helmet or turn.drink),
        _("The helmet and the energy drink need Double Feature."),
    )
    _require(options.school_bus or turn.bus == "none", _("The bus needs the School Bus expansion."))
    _require(
        turn.bus == "riding" or not position.on_bus, _("`on_bus` and `bus` contradict each other.")
    )
    _require(
        _rode_the_bus(turn) or turn.set_aside == NO_DICE,
        _("Footsteps are set aside only by staying on the bus."),
    )
    _require(
        position.shotgun_total in (None, turn.shotgun_total),
        _("The shotgun total does not fit the shotgun dice."),
    )


def _brain_dice(turn: Turn, box: Counts) -> Counts:
    listed = list(together(turn.cup, turn.footsteps, turn.shotguns, turn.set_aside))
    listed[PLACE["santa"]] += turn.helmet + turn.drink
    for die, count, most in zip(CUP_DICE, listed, box, strict=True):
        _require(
            count <= most,
            _("Too many %(die)s dice: the position has %(count)d, and this game has %(most)d.")
            % {"die": die, "count": count, "most": most},
        )
    return tuple(most - count for count, most in zip(listed, box, strict=True))


def _rescuable(position: DicePosition, brain_dice: Counts) -> Counts:
    most = tuple(
        count * min(BRAINS[face] for face in SIDES[die] if face in BRAINS) if die in HEROES else 0
        for die, count in zip(CUP_DICE, brain_dice, strict=True)
    )
    given = most if position.rescuable is None else astuple(position.rescuable)
    _require(
        all(worth <= limit for worth, limit in zip(given, most, strict=True)),
        _("Only the brains that the Hunk, the Hottie or Santa is showing can be rescued."),
    )
    return given


def _check_dice(turn: Turn, options: DiceOptions) -> None:
    _require(not turn.busted, _("That many shotguns is a bust, so the turn is already over."))
    uncounted = turn.shotgun_total - sum(turn.shotguns)
    _require(
        uncounted >= 0 and (_rode_the_bus(turn) or uncounted <= turn.shotguns[PLACE["hunk"]]),
        _("The shotgun total does not fit the shotgun dice."),
    )
    in_hand = DICE_IN_A_ROLL - (turn.bus == "riding")
    _require(
        sum(turn.footsteps) <= in_hand,
        _("Footsteps come from the last roll, so there are at most %d.") % in_hand,
    )
    _require(
        not (turn.drink and turn.footsteps[PLACE["green"]]),
        _("With the energy drink, green footsteps count as brains."),
    )
    # A rescue puts dice back, and the bus takes the place of one.
    fewest = 1 if options.expansions else DICE_IN_A_ROLL
    _require(
        _dice_out(turn) >= fewest,
        _(
            "Too few dice are out of the cup for a turn that has begun. "
            "Brain dice go back only when a roll needs them."
        ),
    )


def _check_brains(turn: Turn, options: DiceOptions) -> None:
    showing = sum(map(max, turn.brain_dice, turn.rescuable))
    _require(
        turn.brains >= showing - (turn.bus == "gone"),
        _(
            "The dice that are not in the cup, footsteps or shotguns show %(showing)d brains, "
            "which is more than the turn's %(brains)d."
        )
        % {"showing": showing, "brains": turn.brains},
    )
    if _rode_the_bus(turn):
        return
    earlier = turn.brains - showing
    # A refill returns all the dice but the shotguns of that moment and fewer than a roll needs.
    fewest = LONGEST_LAP - (DICE_IN_A_ROLL - 1)
    if options.double_feature:
        fewest -= sum(turn.shotguns) + turn.helmet + turn.drink
        possible = earlier <= 2 * turn.brain_dice[PLACE["santa"]] or earlier >= fewest
    else:
        fewest -= min(sum(turn.shotguns), _dice_out(turn) - DICE_IN_A_ROLL)
        possible = earlier <= earlier // fewest * LONGEST_LAP
    _require(
        possible,
        _(
            "The dice show %(showing)d brains, and the other %(earlier)d cannot have come from "
            "dice that went back into the cup."
        )
        % {"showing": showing, "earlier": earlier},
    )


def _dice_out(turn: Turn) -> int:
    return LONGEST_LAP - sum(turn.cup)


def _rode_the_bus(turn: Turn) -> bool:
    return turn.bus in ("riding", "gone")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise problems.invalid("position", otherwise)
