from typing import Any, cast

from django.urls import re_path

from games.tables.live.lobby_socket import LobbySocket
from games.tables.live.table_socket import TableSocket


async def _refuse(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


urlpatterns: list[Any] = [
    re_path(r"^ws/v1/tables/(?P<code>[^/]+)/?$", TableSocket.as_asgi()),
    re_path(r"^ws/v1/lobby/?$", LobbySocket.as_asgi()),
]
ANYTHING_ELSE = re_path("", cast(Any, _refuse))
