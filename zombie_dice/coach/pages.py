from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.tables.page_forms import OptionsForm
from zombie_dice import dice
from zombie_dice.coach.positions import MOST_BRAINS
from zombie_dice.game import GAME
from zombie_dice.turn import DICE_IN_A_ROLL


@require_safe
def calculator(request: HttpRequest) -> HttpResponse:
    form = OptionsForm(GAME)
    options = [form[name] for name in ("expansions", "goal", "ending", "tiebreak")]
    context = {"options": options, "definitions": _definitions()}
    return render(request, "zombie_dice/calculator.html", context)


def _definitions() -> dict[str, Any]:
    """What the calculator's script needs to know about the dice."""
    boxes = {"base": dice.BASE_CUP, "heroes": dice.DOUBLE_FEATURE_CUP}
    return {
        "boxes": {
            name: {die: count for die, count in zip(dice.CUP_DICE, box, strict=True) if count}
            for name, box in boxes.items()
        },
        "faces": {die: list(dict.fromkeys(dice.SIDES[die])) for die in dice.CUP_DICE},
        "brains": dice.BRAINS,
        "shotguns": dice.SHOTGUNS,
        "diceInARoll": DICE_IN_A_ROLL,
        "mostPlayers": GAME.max_players,
        "mostBrains": MOST_BRAINS,
    }
