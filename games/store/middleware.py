from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from games.store.selectors import store_of
from games.web.middleware import View, database_errors_as_problems


def store_time_zone(get_response: View) -> View:
    """Pages show the store's time. The API does not pay for the query."""

    @database_errors_as_problems
    def middleware(request: HttpRequest) -> HttpResponse:
        if request.path.startswith(("/api/", "/healthz")):
            return get_response(request)
        with timezone.override(store_of(request).time_zone):
            return get_response(request)

    return middleware
