"""Daphne's WebSocket, which drops a client that sends too fast or reads too slowly."""

from typing import Any

from autobahn.websocket.protocol import PreparedMessage
from daphne.ws_protocol import WebSocketProtocol

from games.web import limits


class BoundedSocket(WebSocketProtocol):
    def dataReceived(self, data: bytes) -> None:
        """As autobahn's, but without formatting a debug line, which costs a fiftieth of a move."""
        self.data += data
        self.consumeData()

    def onMessageEnd(self) -> None:
        """As autobahn's, but without a Deferred for listeners, of which there are none."""
        if self.application_queue.qsize() >= limits.UNREAD_MESSAGES:
            self.dropConnection(abort=True)
        elif not self.failedByMe:
            self.onMessage(b"".join(self.message_data), self.message_is_binary)
        self.message_data.clear()

    def serverSend(self, content: Any, binary: bool = False) -> None:
        """Not by `sendMessage`, which applies the size limit for received messages to sent ones."""
        if self.state == self.STATE_OPEN:
            payload = content if binary else content.encode()
            frame = PreparedMessage(payload, binary, applyMask=False, doNotCompress=True)
            self.sendData(frame.payloadHybi)

    def sendData(self, data: bytes, *args: Any, **kwargs: Any) -> None:
        if self.transport.unsent > limits.UNSENT_BYTES:
            self.dropConnection(abort=True)
        else:
            self.transport.write_now(data)
