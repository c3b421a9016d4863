"""Daphne's WebSocket, with limits, and with a short way in and out for messages."""

import struct
from typing import Any

from daphne.ws_protocol import WebSocketProtocol

from games.web import limits

WHOLE_TEXT_FRAME = 0x81
MASKED = 0x80


class BoundedSocket(WebSocketProtocol):
    """Drops a client that sends faster than it is served, or reads slower than it is sent to."""

    def dataReceived(self, data: bytes) -> None:
        between_messages = self.state == self.STATE_OPEN and not (
            self.data or self.current_frame or self.inside_message or self.autoPingTimeoutCall
        )
        if between_messages and (payload := short_text(data)) is not None:
            self.onMessage(payload, False)
        else:
            # Autobahn would first word a debug line, in colour, that nobody reads.
            self._dataReceived(data)

    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        if self.application_queue.qsize() < limits.UNREAD_MESSAGES:
            super().onMessage(payload, isBinary)
        else:
            self.dropConnection(abort=True)

    def serverSend(self, content: Any, binary: bool = False) -> None:
        if binary:
            super().serverSend(content, binary)
        else:
            self.send_now(content)

    def send_now(self, text: str) -> None:
        # Autobahn's own framing would hold this to the size limit for what is received.
        if self.state == self.STATE_OPEN:
            self.sendData(text_frame(text))

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        transport = self.transport
        unsent = transport.unsent
        if unsent > limits.UNSENT_BYTES:
            self.dropConnection(abort=True)
        elif unsent or self.state != self.STATE_OPEN:
            transport.write(data)
        else:
            # Twisted would wait to be told that there is room, and there nearly always is.
            sent = transport.writeSomeData(data)
            if sent != len(data):
                # It returns an error rather than raising it, and deals with it on its own try.
                transport.write(data[sent:] if isinstance(sent, int) else data)


def short_text(data: bytes) -> bytes | None:
    """The payload, if this is just one whole ASCII text frame of up to 125 bytes, as a move is.

    Autobahn reads all others, in a dozen steps that take longer than deciding a move.
    """
    size = len(data) - 6
    if not 0 <= size < 126 or data[0] != WHOLE_TEXT_FRAME or data[1] != MASKED | size:
        return None
    mask = (data[2:6] * 32)[:size]
    payload = (int.from_bytes(data[6:]) ^ int.from_bytes(mask)).to_bytes(size)
    return payload if payload.isascii() else None


def text_frame(text: str) -> bytes:
    """RFC 6455, section 5.2. A server's frames have no mask."""
    payload = text.encode()
    size = len(payload)
    if size < 126:
        return struct.pack("!BB", WHOLE_TEXT_FRAME, size) + payload
    if size < 1 << 16:
        return struct.pack("!BBH", WHOLE_TEXT_FRAME, 126, size) + payload
    return struct.pack("!BBQ", WHOLE_TEXT_FRAME, 127, size) + payload
