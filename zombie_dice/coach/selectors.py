"""A stored match, read for its review."""

from functools import lru_cache
from typing import Any
from uuid import UUID

import msgspec
from django.utils.translation import gettext as _

from games.engine import codec
from games.history import selectors as history
from games.history.models import Match
from games.web import limits, problems
from games.web.address import Caller
from zombie_dice.coach.review import DiceReview, Frame, review
from zombie_dice.game import GAME
from zombie_dice.view import DiceView

REVIEWS_PER_USER = limits.Rate("reviews", 60, 60)
REVIEWS_PER_ADDRESS = limits.Rate("anonymous-reviews", 300, 60)


def reviewed_match(match_id: UUID | str, *, user: Any, caller: Caller) -> tuple[Match, DiceReview]:
    """For whoever may watch its replay. Raises `not_found`, `not_finished` or `no_review`."""
    match = history.find_match(match_id, user=user)
    if match.game != GAME.slug:
        raise problems.not_found(_("Only Zombie Dice matches have a review."))
    (REVIEWS_PER_USER if caller.user_id else REVIEWS_PER_ADDRESS).hit(caller.key)
    return match, _review(match.uuid, match)


@lru_cache(maxsize=16)
def _review(match_id: UUID, match: Match) -> DiceReview:
    """A match that is over never changes, and its review holds no names."""
    records = history.match_records(match)
    bots = {player.seat for player in match.participants.all() if player.kind == "bot"}
    try:
        options = codec.parse_options(GAME, match.options)
        frames = [
            Frame(
                msgspec.convert(record.view, DiceView),
                action.move and codec.parse_move(GAME, action.move),
                record.version,
                automatic=action.by != "player" and action.seat not in bots,
            )
            for record in records
            if (action := record.action)
        ]
    except msgspec.ValidationError:
        frames = []
    if not frames or match.rules_version != GAME.rules_version:
        raise problems.Problem(
            "no_review", _("This match was played under older rules, so the coach cannot judge it.")
        )
    return review(options, frames, match.ranks)
