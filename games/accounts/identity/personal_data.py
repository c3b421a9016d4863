"""All that is stored about one person. `staff` checks who may ask for another's."""

import secrets
from datetime import datetime, timedelta
from typing import Any, cast

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.accounts import selectors, services, signals
from games.accounts.access import audit, devices, door, roles
from games.accounts.identity.locking import lock_people
from games.accounts.models import Device, User
from games.web import lanes, limits, problems

# An export reads a person's whole history.
EXPORTS_PER_USER = limits.Rate("own-exports", 10, 10 * 60)
# Until then, the request that erased or merged someone may still be at it.
TIDY_AGAIN_AFTER = timedelta(minutes=1)
EXPORTED = (
    *("id", "username", "display_name", "email", "avatar", "is_guest", "date_joined", "last_login"),
    *("admitted", "banned_at", "banned_until", "ban_reason"),
)


def export(user: User) -> dict[str, Any]:
    lanes.FILES.enter()
    data: dict[str, Any] = {
        "account": {field: getattr(user, field) for field in EXPORTED} | {"role": roles.role(user)},
        "devices": list(user.devices.order_by("pk").values("label", "created_at", "seen_at")),
    }
    for _receiver, sections in signals.exporting.send(User, user=user):
        data.update(cast(dict[str, Any], sections or {}))
    return data


def export_own(device: Device) -> dict[str, Any]:
    devices.require_own(device)
    EXPORTS_PER_USER.hit(device.user_id)
    return export(device.user)


@transaction.atomic
def erase(*, by: User, user: User) -> None:
    """Nothing that names them is left. Their seats stay, so that others' matches still add up."""
    lock_people(user)
    signals.erasing.send(User, user=user, name=_("Former player"))
    blank(user)
    entries = audit.entries_about(user)
    entries.update(object_repr=user.display_name)
    entries.filter(change_message__startswith=audit.BANNED).update(change_message=audit.BANNED)
    audit.log(by, [user], gettext_noop("Erased."))


def erase_own(*, request: Any, device: Device, password: str = "") -> None:
    devices.require_own(device)
    user = User.objects.get(pk=device.user_id)
    if user.has_usable_password():
        try:
            services.require_password(request, user, password)
        except ValidationError as error:
            raise ValidationError({"password": error.messages}) from None
    lanes.PEOPLE.enter()
    with transaction.atomic():
        # Locked, so that two owners cannot each leave the store to the other.
        if user.is_superuser and list(selectors.owners().select_for_update(no_key=True)) == [user]:
            detail = _("You are the store's only owner. Make someone else an owner first.")
            raise problems.Problem("own_account", detail)
        erase(by=user, user=user)


def blank(user: User) -> None:
    """Leaves a row that names nobody and that nobody can sign in to."""
    if not user.admitted:
        door.announce()
    user.username = f"erased-{secrets.token_hex(8)}"
    user.display_name = _("Former player")
    user.email = user.ban_reason = ""
    user.is_active = user.is_helper = user.is_staff = user.is_superuser = False
    user.last_login = user.banned_at = user.banned_until = None
    user.erased_at = user.untidy_since = user.date_joined = timezone.now()
    user.admitted = True
    user.set_unusable_password()
    user.save()
    transaction.on_commit(lambda: tidy(user.pk), robust=True)


def tidy(user_id: int) -> None:
    signals.tidying.send(User, user=User.objects.get(pk=user_id))
    User.objects.filter(pk=user_id).update(untidy_since=None)


def tidy_after_crashes(now: datetime) -> None:
    left = User.objects.filter(untidy_since__lte=now - TIDY_AGAIN_AFTER)
    for user_id in list(left.values_list("pk", flat=True)):
        tidy(user_id)
