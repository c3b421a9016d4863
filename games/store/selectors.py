from typing import Any

from games.store.models import Store


def current_store() -> Store:
    return Store.objects.defer("logo").first() or Store()


def store_of(request: Any) -> Store:
    """The store, read once for each request."""
    if not hasattr(request, "store"):
        request.store = current_store()
    return request.store
