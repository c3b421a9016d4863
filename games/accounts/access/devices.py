"""Tokens and browser sessions are both devices, so one deletion revokes either."""

import hashlib
import secrets
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.db import OperationalError
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from games.accounts.identity.locking import acting
from games.accounts.models import LOAN, Device, Key, User, banned
from games.web import problems
from games.web.database import batches
from games.web.database.compiling import compiled
from games.web.text import CONTROL

SESSION_FIELD = "device"
SEEN_PRECISION = timedelta(hours=1)


def issue_token(*, user: User, **fields: Any) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(user=user, token_digest=digest(token), **fields)
    return token


def label_of(request: Any) -> str:
    return CONTROL.sub(" ", request.META.get("HTTP_USER_AGENT", ""))[:200]


def bearer_token(authorization: str) -> str | None:
    scheme, _space, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def by_token(token: str) -> Device | None:
    """Banned people's devices are found too, so that they can be told the reason."""
    return _usable(_with_digest(digest(token)))


def by_session(session: Any) -> Device | None:
    device_id = session.get(SESSION_FIELD)
    return _usable(_with_id(device_id)) if device_id else None


def still_live(device_ids: Iterable[int]) -> set[int]:
    live: set[int] = set()
    for batch in batches(list(device_ids), 900):
        found = Device.objects.filter(pk__in=batch, user__is_active=True).exclude(banned("user__"))
        live.update(found.filter(lent_by=None).values_list("pk", flat=True))
        lent = found.exclude(lent_by=None).select_related("user", "lent_by")
        live.update(device.pk for device in lent if not _loan_is_over(device))
    return live


def device_of(request: Any) -> Device:
    """The device of a request that is signed in, by token or by cookie."""
    return getattr(request, "auth", None) or request.device


def require_own(device: Device) -> None:
    if device.lent_by_id is not None:
        raise problems.only_lent()


def sign_in_browser(request: Any, user: User, **fields: Any) -> None:
    with acting(user):
        auth.login(request, user)
        if fields:
            Device.objects.filter(pk=request.device.pk).update(**fields)
            request.device.refresh_from_db()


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


def note_use(row: Device | Key, field: str, *, precision: timedelta) -> None:
    """Stores the time only now and then, so that reading seldom writes."""
    now, last = timezone.now(), getattr(row, field)
    if last is None or now - last > precision:
        with suppress(OperationalError):  # Reading goes on when the disk is full.
            type(row).objects.filter(pk=row.pk).update(**{field: now})


def _loan_is_over(device: Device) -> bool:
    if device.lent_by is None:
        return False
    expired = timezone.now() >= device.created_at + LOAN
    return expired or not device.lent_for or not device.lent_by.can_host or device.user.can_host


def _usable(found: list[Device]) -> Device | None:
    for device in found:
        if device.user.is_active and not _loan_is_over(device):
            note_use(device, "seen_at", precision=SEEN_PRECISION)
            return device
    return None


@compiled
def _with_digest(token_digest: str) -> QuerySet[Device]:
    return Device.objects.filter(token_digest=token_digest).select_related("user")


@compiled
def _with_id(device_id: int) -> QuerySet[Device]:
    return Device.objects.filter(pk=device_id).select_related("user")
