"""The whole service as one ASGI application, for Daphne or any other server."""

# Models can be imported only once Django is set up.
# ruff: noqa: E402

import asyncio
import os
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.handlers.asgi import ASGIHandler

from config.static_files import with_static_files
from games.tables.live import routing, runtime

_django = ASGIHandler()
# Django gives every request a thread and a database connection, without a cap of its own.
_request_slots = asyncio.Semaphore(settings.REQUEST_THREADS)


async def _bounded_django(scope: Any, receive: Any, send: Any) -> None:
    async with _request_slots:
        await _django(scope, receive, send)


def _socket_routes() -> list[Any]:
    nights = (
        import_module("games.nights.routing").urlpatterns
        if find_spec("games.nights.routing")
        else []
    )
    return [*routing.urlpatterns, *nights, routing.ANYTHING_ELSE]


async def _lifespan(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "lifespan.startup.complete"})
    await receive()
    await runtime.stop()
    await send({"type": "lifespan.shutdown.complete"})


_router = ProtocolTypeRouter(
    {
        "http": with_static_files(_bounded_django),
        "websocket": URLRouter(_socket_routes()),
        "lifespan": _lifespan,
    }
)


async def application(scope: Any, receive: Any, send: Any) -> None:
    # Daphne has no lifespan events. `serve` starts the runtime at boot; bare Daphne gets here.
    runtime.start()
    await _router(scope, receive, send)
