from typing import Any

from django.contrib import auth, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.accounts.access import bans, devices
from games.accounts.models import User
from games.web.middleware import View, database_errors_as_problems

# What the page about a ban needs, and the ways for someone else to use that browser.
OPEN_TO_THE_BANNED = (
    "javascript-catalog",
    "store-logo",
    "sign-out",
    "sign-in",
    "sign-in-link",
    "set-language",
)


def require_live_device(get_response: View) -> View:
    """Signs out a browser whose device was revoked, and stops a banned person's. Both hear why."""
    return _DeviceCheck(get_response)


class _DeviceCheck:
    def __init__(self, get_response: View) -> None:
        self.get_response = get_response
        self.guarded = database_errors_as_problems(self.check)

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self.guarded(request)

    def check(self, request: Any) -> HttpResponse:
        request.device = devices.by_session(request.session)
        if request.device is not None:
            _follow_device(request.session, request.device.user)
        elif auth.SESSION_KEY in request.session:
            request.farewell = _farewell(request.session[auth.SESSION_KEY])
            auth.logout(request)
        response = self.get_response(request)
        # The view may have signed someone in. A lent browser belongs to someone else.
        is_own = request.device is not None and request.device.lent_by_id is None
        if is_own and "public" not in response.get("Cache-Control", ""):
            bans.mark_browser(request, response, request.device.user)
        return response

    def process_view(self, request: Any, *args: Any) -> HttpResponse | None:
        """Only by now are the language and the messages set up."""
        if farewell := getattr(request, "farewell", None):
            messages.warning(request, _(farewell))
        if request.device is None or not request.device.user.is_banned:
            return None
        is_sign_in = request.path.startswith("/api/v1/auth/")
        if is_sign_in or request.resolver_match.url_name in OPEN_TO_THE_BANNED:
            return None
        problem = bans.refusal(request.device.user)
        if request.path.startswith("/api/"):
            return problem.response()
        return render(request, "accounts/banned.html", {"detail": problem.detail}, status=403)


def _follow_device(session: Any, user: User) -> None:
    """The device says who is signed in, and a merge may have handed it to another account."""
    current = {auth.SESSION_KEY: str(user.pk), auth.HASH_SESSION_KEY: user.get_session_auth_hash()}
    if any(session.get(key) != value for key, value in current.items()):
        session.update(current)


def _farewell(user_id: str) -> str:
    user = User.objects.filter(pk=user_id).first()
    if user is None or user.is_active or user.merged_into_id:
        return gettext_noop("You have been signed out on this device.")
    if user.erased_at:
        return gettext_noop("You have been signed out, because your account was erased.")
    return gettext_noop("You have been signed out, because the staff deactivated your account.")
