"""Daphne, with the limits that come too late when they are set in ASGI middleware."""

import asyncio
import io
from collections.abc import Callable
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip (it installs the reactor, so it comes first)
from daphne.http_protocol import WebRequest
from twisted.internet import defer

from config.serving import probes
from config.serving.websocket import BoundedSocket
from games.realtime import runtime, sockets
from games.web import limits, problems

# Time for a client that is still sending to read why it was refused.
LINGER_SECONDS = 5
# For requests to finish at shutdown, and again for sockets: within Docker's ten seconds in all.
DRAIN_SECONDS = 4


class BoundedRequest(WebRequest):
    """Refuses a body that is too large as it arrives, and stores none of it."""

    refused = False
    received = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        self.limit = limits.body_bytes(self.channel._path.decode("latin-1"))
        self.content = io.BytesIO()
        if length is not None and length > self.limit:
            self._refuse()

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.refused:
            return
        if self.received > self.limit:
            self._refuse()
        else:
            self.content.write(data)

    def process(self) -> Any:
        if self.refused:
            return self.channel.loseConnection()
        # Daphne would let any client move the whole site under another path.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        self.transport.setTcpNoDelay(True)
        return super().process()

    def _refuse(self) -> None:
        self.refused = True
        self.content = io.BytesIO()
        self.requestHeaders.removeHeader(b"expect")
        body = problems.too_large(self.limit).response().content
        self.transport.write(
            b"HTTP/1.1 413 Content Too Large\r\nContent-Type: application/problem+json\r\n"
            b"Connection: close\r\nContent-Length: %d\r\n\r\n%s" % (len(body), body)
        )
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.abortConnection)


class BoundedServer(Server):
    def __init__(self, application: Any, *, endpoint: str, on_ready: Callable[[], None]) -> None:
        super().__init__(
            application,
            endpoints=[endpoint],
            websocket_max_message_size=limits.MESSAGE_BYTES,
            websocket_max_frame_size=limits.MESSAGE_BYTES,
            ready_callable=self._install_limits,
        )
        self.on_ready = on_ready
        self.failure: str | None = None
        self.port: Any = None

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, BoundedSocket):
            scope["extensions"] = {sockets.SEND_NOW: {"send": protocol.send_now}}
        return super().create_application(protocol, scope)

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self.port = port
        twisted_loop.call_soon(runtime.start)
        twisted_loop.call_soon(self.on_ready)

    def listen_error(self, failure: Any) -> None:
        self.failure = str(getattr(failure.value, "socketError", failure.value))
        self.stop()

    def kill_all_applications(self) -> Any:
        return defer.Deferred.fromFuture(asyncio.ensure_future(self._shut_down()))

    async def _shut_down(self) -> None:
        """Takes no new connection, answers what has come in, then sends the sockets elsewhere."""
        probes.shutting_down.set()
        if self.port:
            self.port.stopListening()
        await self._drain(WebRequest)
        await runtime.stop()
        await self._drain(object)

    async def _drain(self, kind: type) -> None:
        tasks = [
            task
            for protocol, details in self.connections.items()
            if isinstance(protocol, kind) and (task := details.get("application_instance"))
        ]
        if tasks:
            await asyncio.wait(tasks, timeout=DRAIN_SECONDS)

    def _install_limits(self) -> None:
        self.ws_factory.protocol = BoundedSocket
        build_channel = self.http_factory.buildProtocol

        def build_bounded_channel(address: Any) -> Any:
            channel = build_channel(address)
            channel.requestFactory = BoundedRequest
            return channel

        self.http_factory.buildProtocol = build_bounded_channel
