"""Django's views on a fixed set of threads.

Django's own ASGI handler starts a thread and opens a database connection for every request, with
no cap on either, and crosses between that thread and the event loop several times.
"""

import asyncio
import contextvars
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import IO, Any

from django.conf import settings
from django.core import signals
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpResponseBase, StreamingHttpResponse


class PooledHandler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        self._threads = ThreadPoolExecutor(settings.REQUEST_THREADS, thread_name_prefix="requests")

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        loop = asyncio.get_running_loop()
        # An empty context, so that no request inherits another's language or time zone.
        answer = partial(self._answer, scope, body, send, loop)
        response = await loop.run_in_executor(self._threads, contextvars.Context().run, answer)
        if response is not None:
            await self.send_response(response, send)

    def _answer(
        self, scope: Any, body: IO[bytes], send: Any, loop: asyncio.AbstractEventLoop
    ) -> HttpResponseBase | None:
        """The response to send; None if it was a stream, which has been sent."""
        with body:
            signals.request_started.send(sender=self.__class__, scope=scope)
            request, refusal = self.create_request(scope, body)
            response = refusal if request is None else self.get_response(request)
            assert response is not None
            with closing(response):
                if not isinstance(response, StreamingHttpResponse):
                    return response
                _stream(response, send, loop)
                return None


def _stream(response: StreamingHttpResponse, send: Any, loop: asyncio.AbstractEventLoop) -> None:
    """From the request's thread, since the content may come from a cursor on its connection."""

    def send_and_wait(kind: str, **message: Any) -> None:
        sending = send({"type": f"http.response.{kind}", **message})
        asyncio.run_coroutine_threadsafe(sending, loop).result()

    cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
    headers = [
        (name.encode("ascii"), value.encode("latin-1"))
        for name, value in (*response.items(), *cookies)
    ]
    send_and_wait("start", status=response.status_code, headers=headers)
    for chunk in response:
        send_and_wait("body", body=chunk, more_body=True)
    send_and_wait("body")
