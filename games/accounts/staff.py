"""What staff do with other people's accounts, from the admin or the API. Each act is logged."""

import secrets
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, cast

from django.contrib.admin.models import ADDITION, CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts import services, signals
from games.accounts.access import door, links, roles
from games.accounts.models import User
from games.web import problems


def create_member(*, by: User, username: str, display_name: str = "", email: str = "") -> User:
    user = services.create_member(username=username, display_name=display_name, email=email)
    log(by, [user], "Added.", flag=ADDITION)
    return user


def hand_out_link(*, by: User, user: User, lifetime: timedelta = links.LIFETIME) -> links.Link:
    link = links.issue_link(user=user, by=by, lifetime=lifetime)
    log(by, [user], "Handed out a sign-in link.")
    return link


def approve(*, by: User, user: User) -> None:
    roles.require_host(by)
    if not user.admitted:
        with transaction.atomic():
            door.admit(User.objects.filter(pk=user.pk))
            log(by, [user], "Let in.")
        user.admitted = True


@transaction.atomic
def set_active(*, by: User, user: User, active: bool) -> None:
    _require_other(by, user)
    if user.is_active != active:
        user.is_active = active
        user.save(update_fields=["is_active"])
        if not active:
            signals.barred.send(User, user=user)
        log(by, [user], "Activated." if active else "Deactivated.")


def sign_out(*, by: User, user: User, device_id: int | None = None) -> None:
    """One device, or else every device and every unused link."""
    roles.require_may_manage(by, user)
    if device_id is None:
        user.sign_out_everywhere()
    else:
        services.revoke_device(user=user, device_id=device_id)
    log(by, [user], "Signed out everywhere." if device_id is None else "Signed a device out.")


def export_data(*, by: User, user: User) -> dict[str, Any]:
    roles.require_may_manage(by, user)
    fields = ("id", "username", "display_name", "email", "is_guest", "date_joined", "last_login")
    data: dict[str, Any] = {
        "account": {field: getattr(user, field) for field in fields} | {"role": roles.role(user)},
        "devices": list(user.devices.order_by("pk").values("label", "created_at", "seen_at")),
    }
    for _receiver, sections in signals.exporting.send(User, user=user):
        data.update(cast(dict[str, Any], sections or {}))
    log(by, [user], "Exported their data.")
    return data


@transaction.atomic
def erase(*, by: User, user: User) -> None:
    """Nothing that names them is left. Their seats stay, so that others' matches still add up."""
    _require_other(by, user)
    name = _("Former player")
    signals.erasing.send(User, user=user, name=name)
    user.username = f"erased-{secrets.token_hex(8)}"
    user.display_name = name
    user.email = ""
    user.is_active = user.is_helper = user.is_staff = user.is_superuser = False
    user.last_login = None
    user.erased_at = user.date_joined = timezone.now()
    user.set_unusable_password()
    user.save()
    LogEntry.objects.filter(
        content_type=ContentType.objects.get_for_model(User), object_id=str(user.pk)
    ).update(object_repr=name)
    log(by, [user], "Erased.")


def log(by: User, people: Sequence[User], message: str, *, flag: int = CHANGE) -> None:
    LogEntry.objects.log_actions(by.pk, people, flag, message)


def _require_other(by: User, user: User) -> None:
    """So that a store always keeps an owner."""
    roles.require_may_manage(by, user)
    if by.pk == user.pk:
        raise problems.Problem("own_account", _("You cannot do that to your own account."))
