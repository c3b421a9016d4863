"""Plays a match of any game against a bot: REST to sit down, a socket to play.

uv run examples/play.py http://127.0.0.1:8000 zombie-dice
"""

import argparse
import json
import random
import uuid
from typing import Any

import httpx
from websockets.sync.client import connect


def post(http: httpx.Client, route: str, **body: Any) -> Any:
    response = http.post(route, json=body)
    if response.is_error:
        raise SystemExit(response.json()["detail"])
    return response.json()


def play(server: str, game: str) -> None:
    http = httpx.Client(base_url=f"{server}/api/v1/")
    token = post(http, "auth/guest/", display_name="Example")["token"]
    signed_in = {"Authorization": f"Bearer {token}"}
    http.headers.update(signed_in)

    code = post(http, "tables/", game=game, visibility="private")["code"]
    post(http, f"tables/{code}/bots/")
    post(http, f"tables/{code}/start/")
    print(f"Watch at {server}/t/{code}/tv/")

    address = f"{server.replace('http', 'ws', 1)}/ws/v1/tables/{code}/"
    with connect(address, additional_headers=signed_in) as socket:
        for text in socket:
            message = json.loads(text)
            if message["type"] == "error":
                print(message["detail"])
            if message["type"] not in ("snapshot", "update"):
                continue
            for event in message.get("events", []):
                print(event)
            table = message["table"]
            if table["status"] != "playing":
                print("Result:", table["result"])
                return
            if moves := table["you"]["legal_moves"]:
                move = {"version": table["version"], "move": random.choice(moves)}
                socket.send(json.dumps({"type": "move", "key": uuid.uuid4().hex, **move}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Plays a match against a bot.")
    parser.add_argument("server", nargs="?", default="http://127.0.0.1:8000")
    parser.add_argument("game", nargs="?", default="zombie-dice")
    arguments = parser.parse_args()
    play(arguments.server.rstrip("/"), arguments.game)
