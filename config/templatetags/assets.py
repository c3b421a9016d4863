from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.html import format_html
from django.utils.safestring import SafeString

from config.assets import build
from games.engine import registry
from games.tables.http import board_assets
from games.web.middleware import allow_style

register = template.Library()

TABLE_PAGE = ("tables/page.js", "nights/news.css", "tables/table-page.css", "nights/follow.js")


@register.simple_tag
def table_files() -> list[str]:
    """For a phone to fetch while it waits for a round, so that its board then shows at once."""
    boards = {url for slug in registry.slugs() for url in board_assets(slug).values()}
    return [*map(static, TABLE_PAGE), *sorted(boards)]


@register.simple_tag(takes_context=True)
def style_at_once(context: template.Context, url: str) -> str:
    """A browser that is new here gets the style in the page, and shows it a round trip sooner."""
    request = context["request"]
    if settings.CSRF_COOKIE_NAME not in request.COOKIES and (text := build.style_for_page(url)):
        allow_style(request, text)
        return format_html("<style>{}</style>", SafeString(text))
    return format_html('<link rel="stylesheet" href="{}">', url)
