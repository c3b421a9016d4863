from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.engine import codec
from games.history.selectors import seat_of
from games.tables.page_forms import OptionsForm
from games.web import address, limits
from zombie_dice import dice
from zombie_dice.coach import selectors
from zombie_dice.coach.positions import MOST_BRAINS
from zombie_dice.game import GAME


@require_safe
def calculator(request: HttpRequest) -> HttpResponse:
    form = OptionsForm(GAME)
    options = [form[name] for name in ("expansions", "goal", "ending", "tiebreak", "teams")]
    context = {"options": options, "definitions": _definitions()}
    return render(request, "zombie_dice/calculator.html", context)


@require_safe
def review(request: HttpRequest, match_id: UUID) -> HttpResponse:
    caller = address.caller(request)
    match, found = selectors.reviewed_match(match_id, user=request.user, caller=caller)
    players = [
        {"seat": player.seat, "name": player.name, "kind": player.kind, "avatar": player.avatar}
        for player in match.participants.all()
    ]
    you = seat_of(match, request.user)
    data = {
        "you": you and you.seat,
        "review": codec.to_json_value(found),
        "players": players,
        "teams": match.options.get("teams", False),
    }
    return render(request, "zombie_dice/review.html", {"match": match, "data": data})


def _definitions() -> dict[str, Any]:
    """What the calculator's script needs to draw its buttons and fields."""
    return {
        "faces": {die: list(dict.fromkeys(sides)) for die, sides in dice.SIDES.items()},
        "fewestPlayers": GAME.min_players,
        "mostPlayers": GAME.max_players,
        "mostBrains": MOST_BRAINS,
        "nameLength": limits.NAME_LENGTH,
    }
