from typing import Any

from django.urls import re_path

from games.nights.socket import NightSocket

urlpatterns: list[Any] = [re_path(r"^ws/v1/nights/(?P<code>[^/]+)/?$", NightSocket.as_asgi())]
