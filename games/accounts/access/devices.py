"""Tokens and browser sessions are both devices, so one deletion revokes either."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from importlib import import_module
from itertools import islice
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.db import OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.models import Device, User
from games.web.text import CONTROL

SESSION_FIELD = "device"
SEEN_PRECISION = timedelta(hours=1)


def issue_token(*, user: User, label: str = "", vouched: bool = False) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_digest=digest(token), label=label, vouched=vouched)
    return token


def label_of(request: Any) -> str:
    return CONTROL.sub(" ", request.META.get("HTTP_USER_AGENT", ""))[:200]


def bearer_token(authorization: str) -> str | None:
    scheme, _, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def by_token(token: str) -> Device | None:
    return _seen(_live().filter(token_digest=digest(token)))


def by_session(session: Any) -> Device | None:
    device_id = session.get(SESSION_FIELD)
    return _seen(_live().filter(pk=device_id)) if device_id else None


def by_session_key(key: str) -> Device | None:
    if not (key.isascii() and key.isalnum()):
        return None
    return by_session(import_module(settings.SESSION_ENGINE).SessionStore(key))


def still_live(device_ids: Iterable[int]) -> set[int]:
    live: set[int] = set()
    remaining = iter(device_ids)
    while batch := list(islice(remaining, 900)):
        live.update(_live().filter(pk__in=batch).values_list("pk", flat=True))
    return live


def device_of(request: Any) -> Device:
    """The device of a request that is signed in, by token or by cookie."""
    return getattr(request, "auth", None) or request.device


def lender_of(request: Any) -> int | None:
    """The id of the helper whose link signed this request's device in, if it is a lent one."""
    device = getattr(request, "auth", None) or getattr(request, "device", None)
    return device.lent_by_id if device else None


def sign_in_browser(request: Any, user: User, *, vouched: bool = False) -> None:
    auth.login(request, user)
    if vouched:
        request.device.vouched = True
        request.device.save(update_fields=["vouched"])


def remember_browser(*, request: HttpRequest, user: User, **kwargs: Any) -> None:
    forget_browser(request=request)
    device = Device.objects.create(user=user, label=label_of(request))
    request.session[SESSION_FIELD] = device.pk
    request.device = device  # type: ignore[attr-defined]


def forget_browser(*, request: HttpRequest, **kwargs: Any) -> None:
    # Signing in as someone else has emptied the session by now.
    known = getattr(request, "device", None)
    if device_id := known.pk if known else request.session.get(SESSION_FIELD):
        Device.objects.filter(pk=device_id).delete()


def digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def _live() -> QuerySet[Device]:
    return Device.objects.filter(user__is_active=True)


def _seen(devices: QuerySet[Device]) -> Device | None:
    device = devices.select_related("user").first()
    now = timezone.now()
    if device and now - device.seen_at > SEEN_PRECISION:
        with suppress(OperationalError):  # Reading goes on when the disk is full.
            Device.objects.filter(pk=device.pk).update(seen_at=now)
    return device
