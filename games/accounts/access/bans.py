"""What a ban keeps out: the account, and new accounts from the browser that it last used.

A shop shares one address, so a ban never goes by address. The account's devices are kept: they are
told the reason, and work again when the ban is over.
"""

from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.store.selectors import current_store
from games.web.problems import Problem

LONGEST_DAYS = 3650
# Who last used this browser. Unlike the session, it outlasts signing out.
COOKIE = "last_player"


def refusal(user: User) -> Problem:
    values = {"reason": user.ban_reason}
    if user.banned_until is None:
        detail = _("The store has banned you. The reason: %(reason)s")
    else:
        end = user.banned_until.astimezone(ZoneInfo(current_store().time_zone))
        values |= {"day": date_format(end), "time": date_format(end, "TIME_FORMAT")}
        detail = _("The store has banned you until %(time)s on %(day)s. The reason: %(reason)s")
    return Problem("banned", detail % values, status=403)


def require_not_banned(user: User) -> None:
    if user.is_banned:
        raise refusal(user)


def require_browser_not_banned(request: Any) -> None:
    """Call it before a stranger makes an account."""
    if user := _banned_here(request):
        raise refusal(user)


def mark_browser(request: HttpRequest, response: HttpResponse, user: User) -> None:
    """Signing in as someone else does not wash a ban off."""
    if _last_player(request) != str(user.pk) and not _banned_here(request):
        response.set_signed_cookie(
            COOKIE,
            str(user.pk),
            max_age=settings.SESSION_COOKIE_AGE,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )


def _last_player(request: Any) -> str | None:
    return request.get_signed_cookie(COOKIE, default=None)


def _banned_here(request: Any) -> User | None:
    user_id = _last_player(request)
    user = User.objects.filter(pk=user_id).first() if user_id else None
    user = user and (user.merged_into or user)
    return user if user and user.is_banned else None
