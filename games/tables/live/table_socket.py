"""/ws/v1/tables/{code}/"""

import asyncio
from functools import partial
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from games.realtime import background, runtime
from games.realtime.sockets import Socket
from games.tables import selectors, services
from games.tables.commit import writer
from games.tables.commit.changes import Applied, Request
from games.tables.decide import turns
from games.tables.decide.state import TableState
from games.tables.live import rooms, talk
from games.tables.live.rendering import render
from games.tables.wire import messages
from games.web import codes, problems


class TableSocket(Socket):
    room: rooms.Room | None = None

    async def enter(self) -> None:
        typed = self.scope["url_route"]["kwargs"]["code"]
        room = self.room = rooms.hold(codes.normalize(typed) or "")
        table = await background.query(selectors.find_table, typed, caller=self.identity.caller)
        await rooms.reach(room, table)
        room.admit(self)
        user_id, table = self.identity.caller.user_id, self.table
        if turns.seats_lost_to_clock(table, user_id) or turns.seats_lost_to_absence(table, user_id):
            await _apply(Request(room.code, partial(turns.reconnect, user_id=user_id)))

    def exit(self) -> None:
        if self.room:
            self.room.dismiss(self)
            rooms.release(self.room)
            self.room = None

    def heartbeat_version(self) -> int | None:
        return self.table.version if self.entered else None

    @property
    def table(self) -> TableState:
        assert self.room is not None
        assert self.room.table is not None
        return self.room.table

    async def handle(self, message: dict[str, Any]) -> None:
        try:
            request = msgspec.convert(message, _kind_of(message))
        except msgspec.ValidationError as error:
            detail = _("That is not a message of this socket: %(cause)s") % {"cause": error}
            raise problems.invalid("body", detail) from None
        match request:
            case messages.MoveRequest():
                await self._move(request)
            case messages.ReactRequest(reaction):
                await self._talk(partial(talk.react, reaction=reaction))
            case messages.SayRequest(text):
                await self._talk(partial(talk.say, text=text))

    async def _move(self, request: messages.MoveRequest) -> None:
        user_id = self.identity.caller.user_id
        if user_id is None:
            raise problems.not_authenticated()
        applied = await _apply(
            services.move_request(
                code=self.table.code,
                user_id=user_id,
                version=request.version,
                decision=request.decision,
                move=request.move,
                key=request.key,
                language=self.language,
            )
        )
        if not applied.changed:
            assert self.room is not None
            await rooms.reach(self.room, applied.table)
            self.push(messages.snapshot_text(render(self.table).for_reader(user_id)))

    async def _talk(self, speak: Any) -> None:
        await background.query(talk.pass_on, speak, self.table, caller=self.identity.caller)


async def _apply(request: Request) -> Applied:
    """Hands a change to the writer, while the event loop goes on. Raises what refused it."""
    future: asyncio.Future[writer.Answer] = asyncio.get_running_loop().create_future()

    def settle(answer: writer.Answer) -> None:
        if not future.done():
            future.set_result(answer)

    writer.submit(request, partial(runtime.call_soon, settle))
    if isinstance(answer := await future, Exception):
        raise answer
    return answer


def _kind_of(message: dict[str, Any]) -> Any:
    """msgspec works a union out anew for each message, and nearly all of them are moves."""
    return messages.MoveRequest if message.get("type") == "move" else messages.ClientMessage
