from django import template
from django.utils.safestring import SafeString, mark_safe

from games.web import signals

register = template.Library()


@register.simple_tag(takes_context=True)
def slot(context: template.Context, name: str) -> SafeString:
    """Draws what the other apps have for this place of a page."""
    assert context.template is not None
    load = context.template.engine.get_template
    answers = signals.filling_slot.send(None, slot=name)
    return mark_safe("".join(load(found).render(context) for _, found in answers if found))
