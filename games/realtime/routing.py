from typing import Any, cast

from django.urls import re_path


async def _refuse(scope: Any, receive: Any, send: Any) -> None:
    await receive()
    await send({"type": "websocket.close"})


ANYTHING_ELSE = re_path("", cast(Any, _refuse))
