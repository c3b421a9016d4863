"""What people do with their own accounts. Bad input raises ValidationError, by field."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.contrib import auth
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts import signals
from games.accounts.access import devices, door, links, roles
from games.accounts.identity.locking import lock_people
from games.accounts.models import Device, User, clean_username, username_key, username_taken
from games.store.names import allowed_name
from games.store.selectors import current_store
from games.web import lanes, limits, problems
from games.web.text import clean_name

# Hashing a password is slow on purpose, and a new name goes to every table of its bearer.
REGISTRATIONS_PER_ADDRESS = limits.Rate("registrations", 300, 10 * 60)
ACCOUNT_CHANGES_PER_USER = limits.Rate("account-changes", 30, 60)
# How long after a link from staff a password can be replaced without knowing it.
RESET_WINDOW = timedelta(hours=1)


def create_guest(*, display_name: str, address: str | None = None) -> User:
    """Pass the address of a caller who is not staff."""
    display_name = allowed_name(display_name)
    admitted = address is None or door.admits_newcomer(guest=True)
    if address is not None:
        limits.GUESTS_PER_ADDRESS.hit(address)
    user = User.objects.create_user(
        username=f"guest-{secrets.token_hex(8)}",
        display_name=display_name,
        is_guest=True,
        admitted=admitted,
    )
    return _announced(user)


def create_member(
    *, username: str, password: str | None = None, display_name: str = "", **fields: Any
) -> User:
    """Checks nobody's authority. Without a password, they come in by a link."""
    with _about("display_name"):
        user = User(display_name=clean_name(display_name) if display_name else "", **fields)
    return _save_login(user, username=username, password=password)


def register(*, username: str, password: str, display_name: str = "", address: str) -> User:
    if not current_store().registration_open:
        raise registration_closed()
    REGISTRATIONS_PER_ADDRESS.hit(address)
    with _about("username"):
        username = clean_username(username)
    with _about("display_name"):
        display_name = allowed_name(display_name or username[: limits.NAME_LENGTH])
    user = create_member(
        username=username,
        password=password,
        display_name=display_name,
        admitted=door.admits_newcomer(guest=False),
        self_registered=True,
    )
    return _announced(user)


def may_become_member(device: Device) -> bool:
    is_own = device.lent_by_id is None
    return is_own and device.user.is_guest and (device.vouched or current_store().registration_open)


def become_member(*, device: Device, username: str, password: str, address: str) -> User:
    """The guest keeps their id, and so their history. Every device of theirs is signed out."""
    if not device.user.is_guest:
        raise problems.Problem("already_member", _("You have an account already."))
    if not (device.vouched or current_store().registration_open):
        raise registration_closed()
    devices.require_own(device)
    REGISTRATIONS_PER_ADDRESS.hit(address)
    user = User.objects.get(pk=device.user_id)
    user.is_guest, user.self_registered = False, True
    user.admitted = user.admitted or door.admits_newcomer(guest=False)
    return _save_login(user, username=username, password=password)


def needs_old_password(device: Device) -> bool:
    just_arrived = timezone.now() - device.created_at < RESET_WINDOW
    return not (device.vouched and (just_arrived or not device.user.has_usable_password()))


def change_password(
    *, request: Any, device: Device, new_password: str, old_password: str = ""
) -> User:
    """Every device of theirs is signed out, so the caller signs this one in again."""
    user = User.objects.get(pk=device.user_id)
    if user.is_guest:
        raise problems.Problem("not_member", _("A guest has no password. Become a member first."))
    ACCOUNT_CHANGES_PER_USER.hit(user.pk)
    if needs_old_password(device):
        if not user.has_usable_password():
            raise ValidationError({"old_password": _("Ask the staff for a link to set one.")})
        with _about("old_password"):
            require_password(request, user, old_password)
    devices.require_own(device)
    with _about("new_password"):
        validate_password(new_password, user)
    lanes.PASSWORDS.enter()
    user.set_password(new_password)
    user.save(update_fields=["password"])
    return user


def require_password(request: Any, user: User, password: str) -> None:
    """Guesses count as they do at signing in."""
    if auth.authenticate(request, username=user.username, password=password) is None:
        raise ValidationError(_("That is not your current password."))


def rename(*, user: User, display_name: str) -> User:
    """Checks nobody's authority."""
    display_name = clean_name(display_name)
    if display_name != user.display_name:
        lanes.PEOPLE.enter()
        user.display_name = display_name
        with transaction.atomic():
            user.save(update_fields=["display_name"])
            lock_people(user)
            signals.renamed.send(User, user=user)
    return user


def rename_self(*, user: User, display_name: str) -> User:
    ACCOUNT_CHANGES_PER_USER.hit(user.pk)
    if clean_name(display_name) == user.display_name:  # Staff may have allowed it.
        return user
    is_staff = roles.rank(user) >= roles.STAFF
    return rename(user=user, display_name=allowed_name(display_name, staff=is_staff))


def choose_avatar(*, user: User, avatar: int) -> User:
    if avatar != user.avatar:
        ACCOUNT_CHANGES_PER_USER.hit(user.pk)
        lanes.PEOPLE.enter()
        user.avatar = avatar
        with transaction.atomic():
            user.save(update_fields=["avatar"])
            lock_people(user)
            signals.renamed.send(User, user=user)
    return user


def link_next_device(device: Device) -> links.Link:
    ACCOUNT_CHANGES_PER_USER.hit(device.user_id)
    return links.issue_own_link(device)


def revoke_own_device(*, device: Device, device_id: int) -> None:
    if device_id != device.pk:
        devices.require_own(device)
    revoke_device(user=device.user, device_id=device_id)


def revoke_device(*, user: User, device_id: int) -> None:
    if device_id > limits.LARGEST_INTEGER or not user.devices.filter(pk=device_id).delete()[0]:
        raise problems.not_found(_("That device is not signed in."))
    # That device may have made one, in order to come back.
    links.withdraw_own_links(user)


def registration_closed() -> problems.Problem:
    detail = _("Accounts are made by the store's staff. Ask them for a sign-in link.")
    return problems.Problem("registration_closed", detail, status=403)


def _announced(newcomer: User) -> User:
    if not newcomer.admitted:
        door.announce()
    return newcomer


def _save_login(user: User, *, username: str, password: str | None) -> User:
    with _about("username"):
        user.username = clean_username(username)
    user.validate_unique()
    if password is not None:
        with _about("password"):
            validate_password(password, user)
        lanes.PASSWORDS.enter(person=username_key(user.username))
    user.set_password(password)
    try:
        user.save()
    except IntegrityError:  # Someone took the name while the password was being hashed.
        raise username_taken() from None
    return user


@contextmanager
def _about(field: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        raise ValidationError({field: error.messages}) from None
