import asyncio
import threading

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.urls import path
from django.utils import timezone

from config.serving.thread_pool import PooledHandler

pytestmark = pytest.mark.urls(__name__)

happened = []


def stream(request):
    def chunks():
        for chunk in (b"one", b"two"):
            happened.append(("made", chunk))
            yield chunk

    response = StreamingHttpResponse(chunks())
    response.set_cookie("flavour", "brain")
    return response


def travel(request):
    happened.append((threading.get_ident(), timezone.get_current_timezone_name()))
    timezone.activate("Asia/Tokyo")
    return HttpResponse()


urlpatterns = [path("stream/", stream), path("travel/", travel)]


@pytest.fixture
def get(settings):
    settings.MIDDLEWARE, settings.REQUEST_THREADS = [], 1
    handler = PooledHandler()
    happened.clear()

    async def receive():
        return {"type": "http.request"}

    def get(address, send):
        async def note(message):
            send(message)

        scope = {"type": "http", "method": "GET", "path": address, "headers": []}
        asyncio.run(handler(scope, receive, note))

    return get


def test_a_stream_is_sent_as_it_is_made(get):
    get("/stream/", happened.append)
    start, *rest = happened
    assert (b"Set-Cookie", b"flavour=brain; Path=/") in start["headers"]
    body = {"type": "http.response.body"}
    assert rest == [
        ("made", b"one"),
        body | {"body": b"one", "more_body": True},
        ("made", b"two"),
        body | {"body": b"two", "more_body": True},
        body,
    ]


def test_requests_share_a_thread_and_nothing_else(get, settings):
    for _ in range(2):
        get("/travel/", lambda message: None)
    first, second = happened
    assert first == second
    assert second[1] == settings.TIME_ZONE
