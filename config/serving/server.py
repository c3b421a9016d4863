"""Daphne, with the limits that come too late when they are set in ASGI middleware."""

import asyncio
import io
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from daphne.server import Server, twisted_loop  # isort: skip (it installs the reactor, so it comes first)
from daphne.http_protocol import WebRequest
from django.http import HttpRequest
from django.utils.translation import gettext as _
from twisted.internet import defer

from config.serving import connections, probes, static_files
from config.serving.connections import Doing
from config.serving.websocket import BoundedSocket
from games.languages import choosing
from games.realtime import runtime, sockets
from games.web import limits, problems
from games.web.middleware import show_problem

# Time for a client that is still sending to read why it was refused.
LINGER_SECONDS = 5
# For requests to finish at shutdown, and again for sockets: within Docker's ten seconds in all.
DRAIN_SECONDS = 4
# A download waits for its reader beyond this, which is more than any static file.
AHEAD_BYTES = 8 * 1024 * 1024
# For all requests together: bodies that are on their way, and uploads until they are answered.
HELD_BYTES = 24 * 1024 * 1024
# An ASGI extension, by which a long poll asks for one of the sockets' places.
ROOM_TO_WAIT = "gamenight.room_to_wait"
# How long the event loop waits for a busy thread, each time that it needs Python back.
SWITCH_SECONDS = 0.001


class ReaderGone(OSError):
    """Ends the making of a download that nobody will read."""


def _too_much_at_once() -> problems.Problem:
    detail = _("The server is receiving too much just now. Try again in a moment.")
    return problems.throttled(detail, retry_after=LINGER_SECONDS)


class Bodies:
    """The bodies in memory. Room is made by refusing the unfinished one that is most behind."""

    def __init__(self) -> None:
        self._sizes: dict[BoundedRequest, int] = {}
        self._total = 0

    def hold(self, request: "BoundedRequest", size: int) -> None:
        self._sizes[request] = self._sizes.get(request, 0) + size
        self._total += size
        while self._total > HELD_BYTES:
            unfinished = [each for each in self._sizes if each.link.doing is Doing.ASKING]
            if request.received <= limits.BODY_BYTES:  # Uploads never cost anyone a move.
                unfinished.remove(request)
            if not unfinished:
                return
            min(unfinished, key=lambda each: each.link.send_by).refuse(_too_much_at_once)

    def release(self, request: "BoundedRequest") -> None:
        self._total -= self._sizes.pop(request, 0)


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
            self.refuse(partial(problems.too_large, self.limit))

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.refused:
            return
        self.link.has_sent(len(data))
        if self.received > self.limit:
            self.refuse(partial(problems.too_large, self.limit))
        else:
            self.content.write(data)
            self.server.bodies.hold(self, len(data))

    def process(self) -> Any:
        if self.refused:
            return self.channel.loseConnection()
        if self.received <= limits.BODY_BYTES:
            self.server.bodies.release(self)
        # Daphne would let any client move the whole site under another path.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        self.transport.setTcpNoDelay(True)
        if (self.getHeader(b"upgrade") or b"").lower() != b"websocket":
            self.link.begin(Doing.WAITING)
        elif self.take_a_sockets_place():
            self.server.bodies.release(self)
        else:
            self.refuse(problems.unavailable)
            return self.channel.loseConnection()
        return super().process()

    def take_a_sockets_place(self) -> bool:
        if has_room := bool(self.link.connected) and self.link.door.takes_a_socket():
            self.link.begin(Doing.PLAYING)
        return has_room

    def handle_reply(self, message: dict[str, Any]) -> None:
        if message.get("type") == "http.response.start" and self.channel and self.link.door.crowded:
            self.channel.persistent = False
            self.setHeader(b"connection", b"close")
        super().handle_reply(message)
        if message.get("type") == "http.response.body":
            self.link.door.note_answer(self.link)

    def connectionLost(self, reason: Any) -> None:
        self.server.bodies.release(self)
        super().connectionLost(reason)

    def finish(self) -> None:
        self.server.bodies.release(self)
        # It was a long poll, or Daphne refused to make a socket of it.
        self.link.door.playing.discard(self.link)
        self.link.begin(Doing.NOTHING)
        super().finish()

    def refuse(self, why: Callable[[], problems.Problem]) -> None:
        """No middleware has run, so the problem is made here, in the client's language."""
        self.refused = True
        self.server.bodies.release(self)
        self.content = io.BytesIO()
        self.requestHeaders.removeHeader(b"expect")
        request = HttpRequest()
        request.path = self.target
        wants_page = b"text/html" in (self.getHeader(b"accept") or b"")
        headers = [(name.lower(), sent[0]) for name, sent in self.requestHeaders.getAllRawHeaders()]
        with choosing.speaking(choosing.of_socket({"headers": headers})):
            answer = show_problem(request, why()) if wants_page else why().response()
        answer["Connection"], answer["Content-Length"] = "close", len(answer.content)
        status = f"HTTP/1.1 {answer.status_code} {answer.reason_phrase}\r\n"
        self.transport.write(status.encode() + answer.serialize())
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.transport.abortConnection)


async def _wait_for_reader(link: connections.Connection) -> None:
    while link.connected and link.unsent > AHEAD_BYTES:
        await asyncio.sleep(0.02)
    if not link.connected:
        raise ReaderGone


def _until_reader_goes(application: Any, scope: Any, receive: Any, send: Any) -> Any:
    async def answer() -> None:
        with suppress(ReaderGone):
            await application(scope, receive, send)

    return answer() if scope["type"] == "http" else application(scope, receive, send)


class BoundedServer(Server):
    def __init__(self, application: Any, *, endpoint: str, on_ready: Callable[[], None]) -> None:
        super().__init__(
            partial(_until_reader_goes, application),
            endpoints=[endpoint],
            websocket_max_message_size=limits.MESSAGE_BYTES,
            websocket_max_frame_size=limits.MESSAGE_BYTES,
            ready_callable=self._install_limits,
        )
        self.on_ready = on_ready
        self.bodies = Bodies()
        self.failure: str | None = None
        self.port: Any = None

    def create_application(self, protocol: Any, scope: dict[str, Any]) -> Any:
        if isinstance(protocol, BoundedSocket):
            scope["extensions"] = {sockets.SEND_NOW: {"send": protocol.send_now}}
        else:
            scope["extensions"] = {
                static_files.IN_TURNS: {},
                ROOM_TO_WAIT: {"take": protocol.take_a_sockets_place},
            }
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
        sys.setswitchinterval(SWITCH_SECONDS)
        self.ws_factory.protocol = BoundedSocket
        build_channel = self.http_factory.buildProtocol

        def build_bounded_channel(address: Any) -> Any:
            channel = build_channel(address)
            channel.requestFactory = BoundedRequest
            return channel

        self.http_factory.buildProtocol = build_bounded_channel
