from django import template
from django.conf import settings
from django.conf.locale import LANG_INFO
from django.utils.text import capfirst
from django.utils.translation import get_language

from games.languages import scripts

register = template.Library()
register.simple_tag(scripts.address, name="catalogue_url")


@register.simple_tag
def other_languages() -> list[tuple[str, str]]:
    """Each under its own name, for someone who cannot read this page."""
    return [
        (code, str(capfirst(LANG_INFO.get(code, {}).get("name_local", name))))
        for code, name in settings.LANGUAGES
        if code != get_language()
    ]
