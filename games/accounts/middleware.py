from django.contrib import auth
from django.http import HttpRequest, HttpResponse

from games.accounts.access import devices
from games.web.middleware import View, database_errors_as_problems


def require_live_device(get_response: View) -> View:
    """Signs out a browser whose device was revoked."""

    @database_errors_as_problems
    def middleware(request: HttpRequest) -> HttpResponse:
        device = devices.by_session(request.session)
        request.device = device  # type: ignore[attr-defined]
        if device is None and auth.SESSION_KEY in request.session:
            auth.logout(request)
        return get_response(request)

    return middleware
