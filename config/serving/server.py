"""Daphne, with the limits that come too late when they are set in ASGI middleware."""

import asyncio
import io
import time
from collections.abc import Callable
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip (it installs the reactor, so it comes first)
from daphne.http_protocol import WebRequest
from django.http import HttpRequest
from twisted.internet import defer

from config.serving import connections, probes, static_files
from config.serving.connections import Doing
from config.serving.websocket import BoundedSocket
from games.realtime import runtime, sockets
from games.web import limits, problems
from games.web.middleware import show_problem

# Time for a client that is still sending to read why it was refused.
LINGER_SECONDS = 5
# For requests to finish at shutdown, and again for sockets: within Docker's ten seconds in all.
DRAIN_SECONDS = 4
# A download waits for its reader beyond this, which is more than any static file.
AHEAD_BYTES = 8 * 1024 * 1024
STALLED_SECONDS = 30


class BoundedRequest(WebRequest):
    """Refuses a body that is too large as it arrives, and stores none of it."""

    refused = False
    received = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        self.link = self.transport
        self.link.begin(Doing.ASKING)

    def gotLength(self, length: int | None) -> None:
        self.target = self.channel._path.decode("latin-1")
        self.limit = limits.body_bytes(self.target)
        self.content = io.BytesIO()
        if length is not None and length > self.limit:
            self._refuse(problems.too_large(self.limit))

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.refused:
            return
        if self.received > self.limit:
            self._refuse(problems.too_large(self.limit))
        else:
            self.content.write(data)

    def process(self) -> Any:
        if self.refused:
            return self.channel.loseConnection()
        # Daphne would let any client move the whole site under another path.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        self.transport.setTcpNoDelay(True)
        if (self.getHeader(b"upgrade") or b"").lower() != b"websocket":
            self.link.begin(Doing.WAITING)
        elif self.link.door.takes_a_socket():
            self.link.begin(Doing.PLAYING)
        else:
            self._refuse(problems.unavailable())
            return self.channel.loseConnection()
        return super().process()

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message.get("type") == "http.response.start" and self.channel and self.link.door.crowded:
            self.channel.persistent = False
            self.setHeader(b"connection", b"close")
        super().handle_reply(message)

    def finish(self) -> None:
        self.link.door.playing.discard(self.link)  # Daphne refused to make a socket of it.
        self.link.begin(Doing.NOTHING)
        super().finish()

    def _refuse(self, problem: problems.Problem) -> None:
        self.refused = True
        self.content = io.BytesIO()
        self.requestHeaders.removeHeader(b"expect")
        request = HttpRequest()
        request.path = self.target
        wants_page = b"text/html" in (self.getHeader(b"accept") or b"")
        answer = show_problem(request, problem) if wants_page else problem.response()
        answer["Connection"], answer["Content-Length"] = "close", len(answer.content)
        status = f"HTTP/1.1 {answer.status_code} {answer.reason_phrase}\r\n"
        self.transport.write(status.encode() + answer.serialize())
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.abortConnection)


async def _wait_for_reader(link: connections.Connection) -> None:
    give_up = time.monotonic() + STALLED_SECONDS
    while link.connected and link.unsent > AHEAD_BYTES:
        if time.monotonic() > give_up:
            link.abortConnection()
        await asyncio.sleep(0.02)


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
        else:
            scope["extensions"] = {static_files.IN_TURNS: {}}
        return super().create_application(protocol, scope)

    async def handle_reply(self, protocol: Any, message: dict[str, Any]) -> None:
        await super().handle_reply(protocol, message)
        if message.get("more_body"):
            await _wait_for_reader(protocol.link)

    def listen_success(self, port: Any) -> None:
        super().listen_success(port)
        self.port = port
        self.door = connections.Door(port, connections.capacity())
        twisted_loop.call_soon(self.on_ready)
        twisted_loop.call_soon(runtime.start)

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
