"""Django's views on a fixed set of threads.

Django's own ASGI handler starts a thread and opens a database connection for every request, with
no cap on either, and crosses between that thread and the event loop several times.
"""

import asyncio
import contextvars
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from typing import IO, Any

from asgiref.sync import async_to_sync, sync_to_async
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
                self._stream(response, send, loop)
                return None

    def _stream(
        self, response: StreamingHttpResponse, send: Any, loop: asyncio.AbstractEventLoop
    ) -> None:
        """Makes the content on the request's thread, since it may come from a cursor there."""
        next_chunk = sync_to_async(partial(next, iter(response), None))

        async def content() -> AsyncIterator[bytes]:
            while (chunk := await next_chunk()) is not None:
                yield chunk

        async def send_on_loop(message: Any) -> None:
            await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(send(message), loop))

        response.streaming_content = content()
        async_to_sync(self.send_response)(response, send_on_loop)
