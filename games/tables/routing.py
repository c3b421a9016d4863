from typing import Any

from django.urls import re_path

from games.tables.live.lobby_socket import LobbySocket
from games.tables.live.table_socket import TableSocket

urlpatterns: list[Any] = [
    re_path(r"^ws/v1/tables/(?P<code>[^/]+)/?$", TableSocket.as_asgi()),
    re_path(r"^ws/v1/lobby/?$", LobbySocket.as_asgi()),
]
