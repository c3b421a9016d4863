import asyncio

import pytest

from games.realtime import background, messages
from games.realtime.sockets import Socket
from games.tables.live.rooms import Room


def reader(frames, *, direct, broken):
    def send_now(text):
        if broken:
            raise ValueError("The transport is in a bad way.")
        frames.append(text)

    async def send(frame):
        send_now(frame["text"]) if "text" in frame else frames.append(frame["code"])

    socket = Socket()
    socket.base_send, socket._send_now = send, send_now if direct else None
    return socket


@pytest.mark.parametrize("direct", [True, False])
def test_a_failed_send_closes_that_socket_and_the_rest_of_the_room_is_told(direct):
    received = [], [], []

    async def tell_twice():
        room = Room("BCDFGH")
        for number, frames in enumerate(received):
            room.readers[reader(frames, direct=direct, broken=number == 1)] = None
        room.tell("one")
        room.tell("two")
        for _ in range(3):
            await asyncio.sleep(0)

    asyncio.run(tell_twice())
    assert received == (["one", "two"], [messages.UNAVAILABLE], ["one", "two"])


def test_work_that_came_during_a_failure_is_still_done():
    async def fail_once():
        done = asyncio.get_running_loop().create_future()

        async def work(keys):
            if keys == {"first"}:
                batcher.add("second")
                raise ValueError("The first fails.")
            done.set_result(keys)

        batcher = background.Batcher(work, delay=0)
        batcher.add("first")
        return await asyncio.wait_for(done, 20)

    assert asyncio.run(fail_once()) == {"second"}
