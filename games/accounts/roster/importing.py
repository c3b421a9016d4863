"""Stores a roster, all or nothing. It sets names and emails, and never a role or a password."""

from collections import Counter
from typing import Literal

import msgspec
from django.contrib.admin.models import ADDITION
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.accounts import services, staff
from games.accounts.access import roles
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


class RosterRow(msgspec.Struct):
    row: int
    username: str
    display_name: str
    email: str
    outcome: Outcome
    # Of an account that is updated.
    previous_name: str | None = None
    # Null for a new account in a dry run.
    user_id: int | None = None

    @property
    def outcome_label(self) -> str:
        return str(OUTCOMES[self.outcome])


class RosterReport(msgspec.Struct):
    dry_run: bool
    rows: list[RosterRow]
    notes: list[str]

    @property
    def summary(self) -> str:
        counts = Counter(row.outcome for row in self.rows)
        text = _("New: %(added)d. Updated: %(updated)d. Unchanged: %(unchanged)d.") % counts
        if counts["skipped"]:
            text += " " + _("Staff, left alone: %(skipped)d.") % counts
        return text


def run(roster: Roster, *, dry_run: bool = False, by: User | None = None) -> RosterReport:
    keys = [username_key(entry.username) for entry in roster.entries]
    known = User.objects.in_bulk(keys, field_name="username_key")
    rows = [_plan(entry, known.get(key)) for entry, key in zip(roster.entries, keys, strict=True)]
    if not dry_run:
        try:
            _store(rows, known, by)
        except IntegrityError:
            raise RosterError(
                _("Someone has just taken one of the usernames. Try again.")
            ) from None
    return RosterReport(dry_run, rows, roster.notes)


def _plan(entry: Entry, user: User | None) -> RosterRow:
    row = RosterRow(entry.row, entry.username, entry.display_name, entry.email, "added")
    if user is not None:
        row.user_id = user.pk
        row.email = entry.email or user.email
        if (row.display_name, row.email) == (user.display_name, user.email):
            row.outcome = "unchanged"
        elif roles.rank(user) >= roles.STAFF or user.erased_at:
            row.outcome = "skipped"
        else:
            row.outcome, row.previous_name = "updated", user.display_name
    return row


def _store(rows: list[RosterRow], known: dict[str, User], by: User | None) -> None:
    new_rows = [row for row in rows if row.outcome == "added"]
    # Built before the transaction, which on SQLite makes every move wait.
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
    with transaction.atomic():
        User.objects.bulk_create(added, batch_size=500)
        updated = [
            _update(known[username_key(row.username)], row)
            for row in rows
            if row.outcome == "updated"
        ]
        if by is not None:
            staff.log(by, added, "Added from a roster.", flag=ADDITION)
            staff.log(by, updated, "Updated from a roster.")
    for row, user in zip(new_rows, added, strict=True):
        row.user_id = user.pk


def _update(user: User, row: RosterRow) -> User:
    if user.email != row.email:
        user.email = row.email
        user.save(update_fields=["email"])
    return services.rename(user=user, display_name=row.display_name)
