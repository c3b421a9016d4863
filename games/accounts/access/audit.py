"""The admin's log of what was done to people."""

from collections.abc import Sequence

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import QuerySet

from games.accounts.models import User

# The start of the only entry that holds free text, which erasing removes.
BANNED = "Banned"


def log(by: User, people: Sequence[User], message: str, *, flag: int = CHANGE) -> None:
    LogEntry.objects.log_actions(by.pk, people, flag, message)


def entries_about(user: User) -> QuerySet[LogEntry]:
    kind = ContentType.objects.get_for_model(User)
    return LogEntry.objects.filter(content_type=kind, object_id=str(user.pk))
