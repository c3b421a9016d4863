from typing import Any

from django import template

from games.nights import selectors
from games.nights.models import Night

register = template.Library()


@register.simple_tag
def nights_tonight(user: Any) -> list[Night]:
    return selectors.tonight(user.pk)
