"""What staff do with other people's accounts, from the admin or the API. Each act is logged."""

from datetime import timedelta
from typing import Any

from django.contrib.admin.models import ADDITION
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.accounts import services, signals
from games.accounts.access import audit, door, links, roles
from games.accounts.access.audit import log
from games.accounts.identity import merging, personal_data
from games.accounts.identity.locking import lock_people
from games.accounts.models import User
from games.web import lanes, problems

BAN_FIELDS = ("banned_at", "banned_until", "ban_reason")


def create_member(*, by: User, username: str, display_name: str = "", email: str = "") -> User:
    user = services.create_member(username=username, display_name=display_name, email=email)
    log(by, [user], gettext_noop("Added."), flag=ADDITION)
    return user


def hand_out_link(*, by: User, user: User, lifetime: timedelta = links.LIFETIME) -> links.Link:
    link = links.issue_link(user=user, by=by, lifetime=lifetime)
    log(by, [user], gettext_noop("Handed out a sign-in link."))
    return link


def approve(*, by: User, user: User) -> None:
    roles.require_may_manage(by, user)
    if not user.admitted:
        with transaction.atomic():
            door.admit(User.objects.filter(pk=user.pk))
            log(by, [user], gettext_noop("Let in."))
        user.admitted = True


@transaction.atomic
def set_active(*, by: User, user: User, active: bool) -> None:
    _require_other(by, user)
    if user.is_active != active:
        user.is_active = active
        user.save(update_fields=["is_active"])
        if not active:
            bar(user)
        log(by, [user], gettext_noop("Activated.") if active else gettext_noop("Deactivated."))


def sign_out(*, by: User, user: User, device_id: int | None = None) -> None:
    """One device, or else every device and every unused link."""
    roles.require_may_manage(by, user)
    if device_id is None:
        user.sign_out_everywhere()
    else:
        services.revoke_device(user=user, device_id=device_id)
    log(
        by,
        [user],
        gettext_noop("Signed out everywhere.")
        if device_id is None
        else gettext_noop("Signed a device out."),
    )


@transaction.atomic
def ban(*, by: User, user: User, reason: str, days: int | None = None) -> None:
    """Without `days` it has no end. It replaces any ban before it."""
    _require_other(by, user)
    user.banned_at, user.ban_reason = timezone.now(), reason
    user.banned_until = user.banned_at + timedelta(days=days) if days else None
    user.save(update_fields=BAN_FIELDS)
    bar(user)
    log(
        by,
        [user],
        f"{audit.BANNED} for {days} days: {reason}" if days else f"{audit.BANNED}: {reason}",
    )


@transaction.atomic
def unban(*, by: User, user: User) -> None:
    _require_other(by, user)
    if user.banned_at is not None:
        user.banned_at, user.banned_until, user.ban_reason = None, None, ""
        user.save(update_fields=BAN_FIELDS)
        if not user.admitted:
            door.announce()
        log(by, [user], gettext_noop("Lifted the ban."))


def preview_merge(*, by: User, source: User, target: User) -> merging.MergePreview:
    _require_may_merge(by, source, target)
    return merging.preview(source=source, target=target)


def merge(*, by: User, source: User, target: User) -> User:
    _require_may_merge(by, source, target)
    lanes.PEOPLE.enter()
    return merging.merge(by=by, source=source, target=target)


def export_data(*, by: User, user: User) -> dict[str, Any]:
    roles.require_may_manage(by, user)
    data = personal_data.export(user)
    log(by, [user], gettext_noop("Exported their data."))
    return data


def erase(*, by: User, user: User) -> None:
    _require_other(by, user)
    lanes.PEOPLE.enter()
    personal_data.erase(by=by, user=user)


def bar(user: User) -> None:
    """Takes someone who has just been banned or deactivated out of all that goes on."""
    lock_people(user)
    signals.barred.send(User, user=user)
    if not user.admitted:
        door.announce()


def _require_may_merge(by: User, source: User, target: User) -> None:
    roles.require_may_manage(by, target)
    _require_other(by, source)


def _require_other(by: User, user: User) -> None:
    """So that a store always keeps an owner."""
    roles.require_may_manage(by, user)
    if by.pk == user.pk:
        raise problems.Problem("own_account", _("You cannot do that to your own account."))
