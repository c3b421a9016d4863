"""A short way for a client that moves by REST again and again.

Django's middleware and view cost several times what the move does, and for the same headers they
decide the same. So once they have accepted a move, the same client's next ones at that table go
from the event loop straight to the writer, as a socket's do, and get the same headers back.

Only what can change in between is checked again: the sign-in and the limits of rate. Whatever is
unusual or refused takes the ordinary way, which is safe, since a move names its version.
"""

import asyncio
import re
import time
from collections import OrderedDict
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec
from django.conf import settings
from django.urls import resolve

from config.serving import metrics
from games.accounts.access import devices
from games.languages.choosing import speaking
from games.realtime import background
from games.tables import services
from games.tables.commit import cache
from games.tables.decide.state import TableState
from games.tables.live import moves
from games.tables.players import absence
from games.tables.wire.messages import MoveRequest
from games.tables.wire.snapshots import TableRendering
from games.web import address, json, limits, problems
from games.web.database import is_outage
from games.web.problems import Problem

PATH = re.compile(r"/api/v1/tables/([0-9A-Z]{6})/moves/")
# These make an answer depend on more than the request.
UNUSUAL_HEADERS = {b"cookie", b"idempotency-key", b"transfer-encoding"}
LONGEST_REQUEST_BYTES = 2_048
CLIENTS_KEPT = 5_000
KEPT_SECONDS = 5 * 60

Headers = list[tuple[bytes, bytes]]
# All of a request but its body.
Client = tuple[Any, ...]


@dataclass(frozen=True, slots=True)
class Accepted:
    """How the ordinary way last answered a client."""

    headers: Headers
    route: str
    language: str
    until: float


_accepted: OrderedDict[Client, Accepted] = OrderedDict()


def with_short_way(ordinary: Any) -> Any:
    async def serve(scope: Any, receive: Any, send: Any) -> None:
        found = PATH.fullmatch(scope["path"])
        if not found or not (client := _client(scope)):
            return await ordinary(scope, receive, send)
        unread = [await receive()]
        accepted = _accepted.get(client)
        known = accepted and time.monotonic() < accepted.until
        if accepted and known and await _answer(scope, found[1], unread[0], accepted, send):
            return None

        async def receive_again() -> Any:
            return unread.pop() if unread else await receive()

        async def send_and_note(message: Any) -> None:
            if message.get("status") == 200:
                _note(client, scope["path"], message["headers"])
            await send(message)

        return await ordinary(scope, receive_again, send_and_note)

    return serve


def _client(scope: Any) -> Client | None:
    headers = [(name, value) for name, value in scope["headers"] if name != b"content-length"]
    if scope["method"] != "POST" or scope["query_string"] or not scope.get("client"):
        return None
    names = {name for name, _ in headers}
    size = sum(len(name) + len(value) for name, value in headers)
    if len(names) < len(headers) or names & UNUSUAL_HEADERS or size > LONGEST_REQUEST_BYTES:
        return None
    return scope["path"], scope.get("scheme"), scope["client"][0], *headers


def _note(client: Client, path: str, headers: Headers) -> None:
    by_name = {name.lower(): value for name, value in headers}
    if b"set-cookie" not in by_name:
        language = by_name.get(b"content-language", b"").decode() or settings.LANGUAGE_CODE
        route, until = f"/{resolve(path).route}", time.monotonic() + KEPT_SECONDS
        _accepted[client] = Accepted(list(headers), route, language, until)
        _accepted.move_to_end(client)
        if len(_accepted) > CLIENTS_KEPT:
            _accepted.popitem(last=False)


async def _answer(scope: Any, code: str, message: Any, accepted: Accepted, send: Any) -> bool:
    """False if it has sent nothing, and the ordinary way must."""
    began, headers = time.perf_counter(), dict(scope["headers"])
    token = devices.bearer_token(headers.get(b"authorization", b"").decode("latin-1"))
    move, table = _read_move(message), cache.get(code)
    if not (token and move and table) or table.version != move.version:
        return False
    try:
        with speaking(accepted.language):
            body = await _move(token, table, move)
    except Exception as error:
        if not (isinstance(error, Problem) and is_outage(error)):
            return False  # The ordinary way meets it again, and words or logs it.
        # The move may be stored after all, so a second try could wrongly refuse it.
        response = error.response()
        status, body = response.status_code, response.content
        own = {name.encode(): value.encode() for name, value in response.items()}
    else:
        status, own = 200, {}
    if body is None:
        return False
    own[b"Content-Length"] = b"%d" % len(body)
    usual = [(name, value) for name, value in accepted.headers if name not in own]
    await send({"type": "http.response.start", "status": status, "headers": [*usual, *own.items()]})
    await send({"type": "http.response.body", "body": body})
    hops = headers.get(b"x-forwarded-for", b"").decode("latin-1")
    origin = address.client_address(scope["client"][0], hops)
    metrics.count_request(origin, "POST", accepted.route, status, time.perf_counter() - began)
    return True


async def _move(token: str, table: TableState, move: MoveRequest) -> bytes | None:
    """The mover's snapshot, or None if the ordinary way must judge the token."""
    if (user_id := await _admit(token)) is None:
        return None
    absence.note_request(table, user_id)
    request = services.move_request(
        code=table.code, user_id=user_id, version=move.version, move=move.move, key=move.key
    )
    return TableRendering((await moves.carry_out(request)).table).for_reader(user_id)


def _read_move(message: Any) -> MoveRequest | None:
    body = message.get("body", b"")
    if not message.get("more_body") and len(body) <= LONGEST_REQUEST_BYTES:
        with suppress(Problem, msgspec.ValidationError):
            return msgspec.convert({**json.decode_object(body), "type": "move"}, MoveRequest)
    return None


async def _admit(token: str) -> int | None:
    """Whose token it is, if they may move now. Those who ask together share one query."""
    user_id: asyncio.Future[int | None] = asyncio.get_running_loop().create_future()
    _admitting.add((token, user_id))
    return await user_id


async def _admit_together(asking: set[tuple[str, asyncio.Future[int | None]]]) -> None:
    waiting = list(asking)
    user_ids: list[int | None] = [None] * len(waiting)
    try:
        user_ids = await background.query(_count_requests, [token for token, _ in waiting])
    finally:
        for (_, future), user_id in zip(waiting, user_ids, strict=True):
            if not future.done():
                future.set_result(user_id)


def _count_requests(tokens: list[str]) -> list[int | None]:
    owners = devices.owners(tokens)
    return [user if (user := owners.get(t)) and _within_limits(user) else None for t in tokens]


def _within_limits(user_id: int) -> bool:
    try:
        limits.WRONG_CODES_PER_USER.check(user_id)
        limits.REQUESTS_PER_USER.hit(user_id)
    except problems.Problem:
        return False
    return True


_admitting = background.Batcher(_admit_together, delay=0)
