from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction

from games.store.models import Store


@transaction.atomic
def change_store(*, by_id: int, **changes: Any) -> Store:
    """Checks nobody's authority. The change is in the admin's log."""
    store, _created = Store.objects.update_or_create(pk=1, defaults=changes)
    if changes:
        LogEntry.objects.log_actions(by_id, [store], CHANGE, f"Changed {', '.join(changes)}.")
    return store
