"""Plans to choose from, made of whichever games are installed."""

from itertools import cycle, islice
from typing import Any, NamedTuple

from django import forms
from django.utils.translation import gettext as _

from games.engine import registry
from games.engine.game import AnyGame
from games.nights.autopilot.plans import NewPlanSerializer
from games.web.rest import validated

FINALISTS, FINAL_MINUTES = 4, 18


class ReadyPlan(NamedTuple):
    id: str
    name: str
    plan: dict[str, Any]


def ready_plans() -> list[ReadyPlan]:
    """Each ends with a final. Its minutes are the most that it takes."""
    games = registry.all_games()
    mixed = ReadyPlan(
        "mixed",
        _("All games, 90 minutes"),
        _plan(list(islice(cycle(games), 5)), minutes=15, break_seconds=180),
    )
    single = [
        ReadyPlan(
            f"only-{game.slug}",
            _("%(game)s, 60 minutes") % {"game": _(game.name)},
            _plan([game] * 4, minutes=12, break_seconds=120),
        )
        for game in games
    ]
    return [mixed, *single] if len(games) > 1 else single


class PlanChoiceField(forms.ChoiceField):
    """Cleans to a plan, or None. A `current` plan that is none of the ready ones can be kept."""

    def __init__(self, *, current: dict[str, Any] | None = None) -> None:
        offered = ready_plans()
        if current and not any(ready.plan == current for ready in offered):
            offered.insert(0, ReadyPlan("current", _("Keep the present plan"), current))
        self.plans = {ready.id: ready.plan for ready in offered}
        super().__init__(
            label=_("Plan"),
            help_text=_("With a plan the night starts, seats its rounds and ends by itself."),
            choices=[(r.id, r.name) for r in offered] + [("", _("None: a host runs the rounds"))],
            initial=next((ready.id for ready in offered if ready.plan == current), ""),
            required=False,
        )

    def clean(self, value: Any) -> dict[str, Any] | None:
        return self.plans.get(super().clean(value))


def _plan(games: list[AnyGame], *, minutes: int, break_seconds: int) -> dict[str, Any]:
    rounds = [{"game": game.slug, "minutes": minutes} for game in games]
    rounds[-1] |= {"minutes": FINAL_MINUTES, "finalists": min(FINALISTS, games[-1].max_players)}
    return validated(NewPlanSerializer, {"rounds": rounds, "break_seconds": break_seconds})
