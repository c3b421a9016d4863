"""Stores a roster, all or nothing. It sets names and emails, and never a role or a password."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Literal

import msgspec
from django.contrib.admin.models import ADDITION
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, connection, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts import selectors, signals
from games.accounts.access import audit, roles
from games.accounts.models import User, username_key
from games.accounts.roster.errors import RosterError
from games.accounts.roster.reading import Entry, Roster

Outcome = Literal["added", "updated", "unchanged", "skipped"]
OUTCOMES = {
    "added": gettext_lazy("New"),
    "updated": gettext_lazy("Updated"),
    "unchanged": gettext_lazy("Unchanged"),
    "skipped": gettext_lazy("Staff, left alone"),
}
ATTEMPTS = 2
# Django's `bulk_update` takes seconds to build its statement for a large roster.
UPDATE = (
    "UPDATE accounts_user SET display_name = %s, email = %s, self_registered = %s WHERE id = %s"
)


class RosterRow(msgspec.Struct):
    row: int
    username: str
    display_name: str
    email: str
    outcome: Outcome
    # Of an account that is updated, or in conflict.
    previous_name: str | None = None
    # Null for a new account in a dry run.
    user_id: int | None = None
    # Someone chose this username for themselves, and may be another person. The row is skipped.
    conflict: bool = False

    @property
    def outcome_label(self) -> str:
        return _("Username taken") if self.conflict else str(OUTCOMES[self.outcome])


class RosterReport(msgspec.Struct):
    dry_run: bool
    rows: list[RosterRow]
    notes: list[str]

    @property
    def summary(self) -> str:
        counts = Counter("conflicts" if row.conflict else row.outcome for row in self.rows)
        text = _("New: %(added)d. Updated: %(updated)d. Unchanged: %(unchanged)d.") % counts
        if counts["skipped"]:
            text += " " + _("Staff, left alone: %(skipped)d.") % counts
        if counts["conflicts"]:
            text += " " + _("Username taken, left alone: %(conflicts)d.") % counts
        return text


def run(
    roster: Roster,
    *,
    dry_run: bool = False,
    by: User | None = None,
    same_people: Iterable[str] = (),
) -> RosterReport:
    """`same_people` are the usernames of conflicts that staff say are no conflict."""
    confirmed = set(map(username_key, same_people))
    for _attempt in range(ATTEMPTS):
        keys = [username_key(entry.username) for entry in roster.entries]
        known = User.objects.in_bulk(keys, field_name="username_key")
        rows = [
            _plan(entry, known.get(key), confirmed=key in confirmed)
            for entry, key in zip(roster.entries, keys, strict=True)
        ]
        # A second tap, or someone who registers, may have taken a username since the plan.
        with suppress(IntegrityError):
            if not dry_run:
                _tell_of_renames(_store(rows, known, by))
            return RosterReport(dry_run, rows, roster.notes)
    raise RosterError(_("Someone has just taken one of the usernames. Try again."))


def _plan(entry: Entry, user: User | None, *, confirmed: bool) -> RosterRow:
    row = RosterRow(entry.row, entry.username, entry.display_name, entry.email, "added")
    if user is None:
        return row
    row.user_id = user.pk
    row.email = entry.email or user.email
    is_protected = roles.rank(user) >= roles.STAFF or user.erased_at or user.is_guest
    is_doubtful = user.self_registered and not is_protected
    if is_doubtful and not confirmed:
        row.outcome, row.conflict, row.previous_name = "skipped", True, user.display_name
    elif (row.display_name, row.email) == (user.display_name, user.email) and not is_doubtful:
        row.outcome = "unchanged"
    elif is_protected:
        row.outcome = "skipped"
    else:
        row.outcome, row.previous_name = "updated", user.display_name
    return row


def _store(rows: list[RosterRow], known: dict[str, User], by: User | None) -> list[User]:
    """Returns those whose name has changed."""
    # All is built before the transaction, which on SQLite makes every move wait.
    new_rows = [row for row in rows if row.outcome == "added"]
    added = [
        User(
            username=row.username,
            username_key=username_key(row.username),
            display_name=row.display_name,
            email=row.email,
            password=make_password(None),
        )
        for row in new_rows
    ]
    updated, renamed = [], []
    for row in rows:
        if row.outcome == "updated":
            user = known[username_key(row.username)]
            user.display_name, user.email = row.display_name, row.email
            updated.append(user)
            if row.display_name != row.previous_name:
                renamed.append(user)
    changes = [(user.display_name, user.email, False, user.pk) for user in updated]
    with transaction.atomic(), connection.cursor() as cursor:
        User.objects.bulk_create(added, batch_size=500)
        cursor.executemany(UPDATE, changes)
        if by is not None:
            audit.log(by, added, "Added from a roster.", flag=ADDITION)
            audit.log(by, updated, "Updated from a roster.")
    for row, user in zip(new_rows, added, strict=True):
        row.user_id = user.pk
    return renamed


def _tell_of_renames(renamed: list[User]) -> None:
    """Only of those whose name stands somewhere else, and one at a time, so that no move waits."""
    ids = [user.pk for user in renamed]
    took_part = selectors.participants(User.objects.filter(pk__in=ids)) if ids else set()
    for user in renamed:
        if user.pk in took_part:
            with transaction.atomic():
                signals.renamed.send(User, user=user)
