"""A browser remembers whom it checked in, so that signing out does not undo a host's removal."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.http import HttpResponseBase

from games.nights.models import Night

COOKIE = "night_player"
LIFETIME = timedelta(days=2)


def earlier_player(request: Any) -> int | None:
    player = request.get_signed_cookie(COOKIE, default=None, max_age=LIFETIME)
    return int(player) if player else None


def remember_player(request: Any, response: HttpResponseBase, night: Night) -> None:
    if attendee := night.attendees.filter(user_id=request.user.pk or 0).first():
        response.set_signed_cookie(
            COOKIE,
            str(attendee.pk),
            max_age=LIFETIME,
            secure=settings.SESSION_COOKIE_SECURE,
            httponly=True,
            samesite="Lax",
        )
