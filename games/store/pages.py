from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from games.store import logos
from games.store.selectors import store_of


@require_safe
def logo(request: HttpRequest, digest: str) -> HttpResponse:
    """A new logo has a new address, so browsers may keep each for ever."""
    store = store_of(request)
    if store.logo_url is None:
        raise Http404
    if digest != store.logo_digest:
        return redirect(store.logo_url)
    cached = {"Cache-Control": "public, max-age=31536000, immutable"}
    return HttpResponse(bytes(store.logo), content_type=logos.CONTENT_TYPE, headers=cached)
