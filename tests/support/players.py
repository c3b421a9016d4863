"""A client of the API and its sockets, as a test drives it."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

DICE, CARDS = "zombie-dice", "not-another-zombie-game"


def ok(response, status=200):
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def refusal(response):
    """(status, code) of a well-formed problem."""
    assert response.headers["content-type"] == "application/problem+json", response.text
    problem = response.json()
    assert problem["status"] == response.status_code
    assert problem["detail"]
    return response.status_code, problem["code"]


class Player:
    def __init__(self, http):
        self.http = http
        self.token = self.user = None

    def as_guest(self, name):
        return self.signed_in(ok(self.post("auth/guest/", display_name=name), 201))

    def as_member(self, username, password):
        return self.signed_in(ok(self.post("auth/login/", username=username, password=password)))

    def signed_in(self, answer):
        self.token, self.user = answer["token"], answer["user"]
        self.http.headers["Authorization"] = f"Bearer {self.token}"
        return self

    def get(self, route, /, **query):
        return self.http.get(f"/api/v1/{route}", params=query or None)

    def post(self, route, /, **body):
        return self.http.post(f"/api/v1/{route}", json=body)

    def keyed(self, key, route, /, **body):
        return self.http.post(f"/api/v1/{route}", json=body, headers={"Idempotency-Key": key})

    def create(self, game=DICE, **body):
        """The new table's code."""
        return ok(self.post("tables/", game=game, **body), 201)["code"]

    def do(self, code, action, /, **body):
        return ok(self.post(f"tables/{code}/{action}/", **body))

    def table(self, code):
        return ok(self.get(f"tables/{code}/"))

    def events(self, code, after=0):
        page = ok(self.get(f"tables/{code}/events/", after=after))
        events = page["results"]
        while page["next"]:
            page = ok(self.http.get(page["next"]))
            events += page["results"]
        return events

    def move(self, code, choose=None):
        """Makes a move at the current version: by default the last legal one."""
        table = self.table(code)
        move = (choose or last_move)(table["you"]["legal_moves"])
        return self.do(code, "moves", version=table["version"], move=move)

    def socket(self, path, **options):
        """A socket at `tables/CODE/` or `lobby/`, signed in as this player is."""
        url = str(self.http.base_url).replace("http", "ws", 1).rstrip("/")
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers |= options.pop("headers", {})
        return Socket(f"{url}/ws/v1/{path}", additional_headers=headers, **options)

    def watch(self, code, **options):
        """A table's socket, with its first snapshot in `table`."""
        socket = self.socket(f"tables/{code}/", **options)
        socket.next("snapshot")
        return socket


class Socket:
    def __init__(self, url, **options):
        self._stack = ExitStack()
        options = {"proxy": None, "max_queue": None, "close_timeout": 1, **options}
        self.connection = self._stack.enter_context(connect(url, **options))
        self.received = []
        self.table = None

    def send(self, **message):
        self.connection.send(json.dumps(message))

    def next(self, *types, seconds=20):
        """The next message of one of these types, or of any; others are kept in `received`."""
        give_up = time.monotonic() + seconds
        while True:
            message = json.loads(self.connection.recv(max(give_up - time.monotonic(), 0)))
            self.received.append(message)
            self.table = message.get("table", self.table)
            if not types or message["type"] in types:
                return message

    def until(self, condition, seconds=20):
        """Reads until the table meets the condition."""
        while not condition(self.table):
            self.next("snapshot", "update", seconds=seconds)
        return self.table

    def close_code(self):
        with pytest.raises(ConnectionClosed) as closed:
            self.next("never")
        return closed.value.rcvd.code if closed.value.rcvd else None

    def close(self):
        self._stack.close()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.close()


def last_move(moves):
    return moves[-1]


def seated(players, game=DICE, **body):
    """The code of a table where these players sit in order."""
    code = players[0].create(game, **body)
    for player in players[1:]:
        player.do(code, "join")
    return code


def started(players, game=DICE, **body):
    """The code of a table where these players have begun, the first of them to act."""
    code = seated(players, game, **body)
    players[0].do(code, "start", first_seat=0)
    return code


def play_out(players, code, choose=None):
    """Plays to the end over REST. `players` are by seat."""
    table = players[0].table(code)
    while table["status"] == "playing":
        table = players[table["to_act"]].move(code, choose)
    return table


def ask_for_a_quick_match_at_once(players, game="grave-digger"):
    """The codes of the tables where they were seated, all of which they leave again."""
    together = threading.Barrier(len(players))

    def ask(player):
        together.wait()
        return ok(player.post(f"games/{game}/quick-match/"))["code"]

    with ThreadPoolExecutor(len(players)) as threads:
        codes = list(threads.map(ask, players))
    for player, code in zip(players, codes, strict=True):
        player.do(code, "leave")
    return set(codes)
