import threading
from queue import SimpleQueue

import pytest

from config.serving.request_threads import RequestThreads


class Crowd:
    """Requests for one path that stay on their threads until they are let go."""

    def __init__(self, threads, count, first=lambda: None):
        self.began, self.go_on = SimpleQueue(), threading.Event()

        def request(number):
            first()
            self.began.put(number)
            return self.go_on.wait(30)

        self.answers = [threads.submit("/crowded/", lambda n=n: request(n)) for n in range(count)]

    def next(self, count):
        return sorted(self.began.get(timeout=30) for _ in range(count))

    def leave(self):
        self.go_on.set()
        return [answer.result(30) for answer in self.answers]


def test_a_crowd_at_one_path_leaves_threads_for_the_others():
    threads = RequestThreads(3)
    crowd = Crowd(threads, 20)
    assert crowd.next(2) == [0, 1]
    assert threads.submit("/", lambda: "lobby").result(30) == "lobby"
    assert crowd.began.empty()
    assert crowd.leave() == [True] * 20


def test_requests_in_a_lane_no_longer_count_for_their_path():
    threads = RequestThreads(3)
    crowd = Crowd(threads, 10, first=threads.step_aside)
    assert crowd.next(10) == list(range(10))
    assert crowd.leave() == [True] * 10


def test_a_request_that_fails_or_is_given_up_makes_way_for_the_next():
    threads = RequestThreads(3)
    crowd = Crowd(threads, 2)
    failing = [threads.submit("/crowded/", lambda: 1 / 0) for _ in range(3)]
    given_up = [threads.submit("/crowded/", lambda: None) for _ in range(3)]
    last = threads.submit("/crowded/", lambda: "served")
    assert all(request.cancel() for request in given_up)
    crowd.leave()
    assert last.result(30) == "served"
    with pytest.raises(ZeroDivisionError):
        failing[-1].result(30)
