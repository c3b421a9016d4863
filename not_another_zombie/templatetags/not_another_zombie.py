"""The cards and figures of the rules page, for the deck that this store plays with."""

from typing import Any

from django import template
from django.utils.translation import gettext as _

from not_another_zombie import cards, odds
from not_another_zombie.selectors import store_box

register = template.Library()


@register.simple_tag
def store_deck() -> dict[str, Any]:
    box = store_box()
    sizes = range(cards.MIN_PLAYERS, cards.MAX_PLAYERS + 1)
    whole = cards.deck_in_play(box, cards.MAX_PLAYERS)
    return {
        "is_default": whole == cards.DEFAULT_BOX,
        "cards": [
            {"id": card, "name": _(cards.NAMES[card]), "count": count}
            for card, count in whole.counts().items()
        ],
        "openings": [odds.opening_odds(cards.deck_in_play(box, size), size) for size in sizes],
    }
