from typing import Any

from django.db.models import QuerySet

from games.store.models import Store
from games.web.database.compiling import compiled


def current_store() -> Store:
    return next(iter(_stored()), None) or Store()


def store_of(request: Any) -> Store:
    """The store, read once for each request."""
    if not hasattr(request, "store"):
        request.store = current_store()
    return request.store


@compiled
def _stored() -> QuerySet[Store]:
    return Store.objects.defer("logo")
