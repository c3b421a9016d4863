import threading
from concurrent.futures import ThreadPoolExecutor

from tests.support.parts import wait_until
from tests.support.players import ok, started


def test_repeats_through_two_processes_are_carried_out_once(pair):
    ana, together = pair.servers[0].guest(), threading.Barrier(8)
    code = ana.create()

    def send(server, key):
        together.wait()
        return ok(server.again(ana).keyed(key, f"tables/{code}/bots/"))

    with ThreadPoolExecutor(8) as threads:
        for key in ("one", "two", "three"):
            list(threads.map(send, pair.servers * 4, [key] * 8))
    assert len(ana.table(code)["seats"]) == 4


def test_a_long_poll_is_present_and_wakes_across_processes(pair):
    one, two = pair.servers
    ana, ben = one.guest("Ana"), one.guest("Ben")
    code = started([ana, ben])
    version = ana.table(code)["version"]

    def ben_is_present():
        return ana.table(code)["seats"][1]["present"]

    wait_until(lambda: not ben_is_present())
    with ThreadPoolExecutor(1) as thread:
        poll = thread.submit(two.again(ben).get, f"tables/{code}/", after=version, wait=25)
        wait_until(ben_is_present)
        ana.move(code)
        assert ok(poll.result(timeout=15))["version"] == version + 1
