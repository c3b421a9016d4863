from typing import Any

from django.http import HttpRequest

from games.store.selectors import store_of


def store(request: HttpRequest) -> dict[str, Any]:
    return {"store": store_of(request)}
