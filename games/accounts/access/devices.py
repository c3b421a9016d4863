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
from django.utils.translation import gettext as _

from games.accounts.access import bans
from games.accounts.models import LOAN, Device, User, banned
from games.web.database import plain_sql
from games.web.problems import Problem
from games.web.text import CONTROL

SESSION_FIELD = "device"
SEEN_PRECISION = timedelta(hours=1)


def issue_token(
    *, user: User, label: str = "", vouched: bool = False, lent_by: User | None = None
) -> str:
    token = secrets.token_urlsafe(32)
    Device.objects.create(
        user=user, token_digest=digest(token), label=label, vouched=vouched, lent_by=lent_by
    )
    return token


def label_of(request: Any) -> str:
    return CONTROL.sub(" ", request.META.get("HTTP_USER_AGENT", ""))[:200]


def bearer_token(authorization: str) -> str | None:
    scheme, _space, token = authorization.strip().partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def by_token(token: str) -> Device | None:
    """Raises the problem `banned`."""
    device = _seen("token_digest = %s", digest(token))
    if device is not None:
        bans.require_not_banned(device.user)
    return device


def owners(tokens: Iterable[str]) -> dict[str, int]:
    """Whose each token is, where that is plain. A loan or a ban is for `by_token` to judge."""
    by_digest = {digest(token): token for token in tokens}
    found = plain_sql.rows(
        "SELECT token_digest, user_id FROM accounts_device "
        "JOIN accounts_user ON accounts_user.id = user_id "
        "WHERE is_active AND lent_by_id IS NULL AND banned_at IS NULL AND banned_until IS NULL "
        f"AND token_digest IN ({', '.join(['%s'] * len(by_digest))})",
        list(by_digest),
    )
    return {by_digest[token_digest]: user_id for token_digest, user_id in found}


def by_session(session: Any) -> Device | None:
    """It may be a banned person's, who must be told why."""
    device_id = session.get(SESSION_FIELD)
    return _seen("accounts_device.id = %s", device_id) if device_id else None


def by_session_key(key: str) -> Device | None:
    if not (key.isascii() and key.isalnum()):
        return None
    device = by_session(import_module(settings.SESSION_ENGINE).SessionStore(key))
    return None if device and device.user.is_banned else device


def still_live(device_ids: Iterable[int]) -> set[int]:
    live: set[int] = set()
    remaining = iter(device_ids)
    while batch := list(islice(remaining, 900)):
        found = _live().filter(pk__in=batch).exclude(banned("user__"))
        live.update(found.filter(lent_by=None).values_list("pk", flat=True))
        lent = found.exclude(lent_by=None).select_related("user", "lent_by")
        live.update(device.pk for device in lent if not _loan_is_over(device))
    return live


def device_of(request: Any) -> Device:
    """The device of a request that is signed in, by token or by cookie."""
    return getattr(request, "auth", None) or request.device


def lender_of(request: Any) -> int | None:
    """The id of the helper whose link signed this request's device in, if it is a lent one."""
    device = getattr(request, "auth", None) or getattr(request, "device", None)
    return device.lent_by_id if device else None


def require_own(device: Device) -> None:
    """A lent device is for playing. It cannot look after the account."""
    if device.lent_by_id is not None:
        detail = _("A helper signed this device in, so it can only play. Ask the staff for a link.")
        raise Problem("lent_device", detail, status=403)


def sign_in_browser(
    request: Any, user: User, *, vouched: bool = False, lent_by: User | None = None
) -> None:
    auth.login(request, user)
    if vouched or lent_by:
        request.device.vouched, request.device.lent_by = vouched, lent_by
        request.device.save(update_fields=["vouched", "lent_by"])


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


def _loan_is_over(device: Device) -> bool:
    if device.lent_by is None:
        return False
    expired = timezone.now() >= device.created_at + LOAN
    return expired or not device.lent_by.can_host or device.user.can_host


def _seen(which: str, value: str | int) -> Device | None:
    device = plain_sql.first_with(Device, "user", f"is_active AND {which}", [value])
    if device and _loan_is_over(device):
        return None
    now = timezone.now()
    if device and now - device.seen_at > SEEN_PRECISION:
        with suppress(OperationalError):  # Reading goes on when the disk is full.
            Device.objects.filter(pk=device.pk).update(seen_at=now)
    return device
