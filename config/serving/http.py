"""Daphne's HTTP, with the limits on bodies. ASGI middleware would see a body only once it is in."""

import asyncio
import io
from collections.abc import Callable
from functools import partial
from typing import Any

from daphne.http_protocol import HTTPFactory, WebRequest
from django.http import HttpRequest
from django.utils.translation import gettext as _
from twisted.web.http import HTTPChannel

from config.serving.connections import Connection, Phase
from games.languages import choosing
from games.web import limits, problems
from games.web.middleware import show_problem

# Time for a client that is still sending to read why it was refused.
LINGER_SECONDS = 5
# For all requests together: bodies that are on their way, and uploads until they are answered.
HELD_BYTES = 24 * 1024 * 1024


def _too_much_at_once() -> problems.Problem:
    detail = _("The server is receiving too much just now. Try again in a moment.")
    return problems.throttled(detail, retry_after=LINGER_SECONDS)


class Bodies:
    """The bodies in memory. Room is made by refusing the unfinished one that is furthest behind."""

    def __init__(self) -> None:
        self._sizes: dict[BoundedRequest, int] = {}
        self._total = 0

    def hold(self, request: "BoundedRequest", size: int) -> None:
        self._sizes[request] = self._sizes.get(request, 0) + size
        self._total += size
        while self._total > HELD_BYTES:
            unfinished = [each for each in self._sizes if each.link.phase is Phase.READING_REQUEST]
            if request.received <= limits.BODY_BYTES:  # So that no upload gets a move refused.
                unfinished.remove(request)
            if not unfinished:
                return
            min(unfinished, key=lambda each: each.link.send_by).refuse(_too_much_at_once)

    def release(self, request: "BoundedRequest") -> None:
        self._total -= self._sizes.pop(request, 0)


_bodies = Bodies()


class BoundedRequest(WebRequest):
    """Refuses a body that is too large as it arrives, and stores none of it."""

    target = ""
    refused = False
    received = 0

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs, parsePOSTFormSubmission=False)
        # Daphne clears `transport` when it hands over to a WebSocket.
        self.link: Connection = self.transport
        self.link.begin(Phase.READING_REQUEST)

    def gotLength(self, length: int | None) -> None:
        self.limit = limits.body_bytes(self.target)
        self.content = io.BytesIO()
        if length is not None and length > self.limit:
            self.refuse(partial(problems.too_large, self.limit))

    def handleContentChunk(self, data: bytes) -> None:
        self.received += len(data)
        if self.refused:
            return
        self.link.note_received(len(data))
        if self.received > self.limit:
            self.refuse(partial(problems.too_large, self.limit))
        else:
            self.content.write(data)
            _bodies.hold(self, len(data))

    def process(self) -> Any:
        is_socket = (self.getHeader(b"upgrade") or b"").lower() == b"websocket"
        if is_socket and not self.refused and not self.link.limiter.make_live(self.link):
            self.refuse(problems.unavailable)
        if self.refused:
            return self.channel.loseConnection()
        if is_socket or self.received <= limits.BODY_BYTES:
            _bodies.release(self)
        if not is_socket:
            self.link.begin(Phase.RESPONDING)
        # Daphne would let any client move the whole site under another path.
        self.requestHeaders.removeHeader(b"daphne-root-path")
        self.link.setTcpNoDelay(True)
        return super().process()

    def handle_reply(self, message: dict[str, Any]) -> None:
        is_start = message.get("type") == "http.response.start"
        if is_start and self.channel and self.link.limiter.crowded:
            self.channel.persistent = False
            self.setHeader(b"connection", b"close")
        super().handle_reply(message)
        if not is_start:
            self.link.limiter.note_response(self.link)

    def connectionLost(self, reason: Any) -> None:
        _bodies.release(self)
        super().connectionLost(reason)

    def finish(self) -> None:
        _bodies.release(self)
        self.link.begin(Phase.IDLE)
        super().finish()

    def refuse(self, why: Callable[[], problems.Problem]) -> None:
        """No middleware has run, so the response is made here, in the client's language."""
        self.refused = True
        _bodies.release(self)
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
        self.link.write(status.encode() + answer.serialize())
        asyncio.get_running_loop().call_later(LINGER_SECONDS, self.link.abortConnection)


class BoundedChannel(HTTPChannel):
    def lineReceived(self, line: bytes) -> None:
        """Twisted tells a request its path only after the body, whose limit depends on the path."""
        earlier = len(self.requests)
        super().lineReceived(line)
        if len(self.requests) > earlier:
            self.requests[-1].target = line.partition(b" ")[2].partition(b" ")[0].decode("latin-1")


class BoundedFactory(HTTPFactory):
    protocol = BoundedChannel

    def buildProtocol(self, addr: Any) -> Any:
        channel = super().buildProtocol(addr)
        channel.requestFactory = BoundedRequest
        channel.timeOut = None  # `connections` has the deadlines, and Twisted's is 60 seconds.
        return channel

    def log(self, request: Any) -> None:
        """Twisted would word a line for each request, for a log that nobody keeps."""
