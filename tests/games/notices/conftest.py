import contextlib
from datetime import timedelta

import pytest
from django.utils import timezone

from games.notices.models import Delivery
from games.notices.outbound.sender import Sender
from games.notices.push import notices, subscribers
from tests.support.receivers import Receiver


@pytest.fixture
def receiver(settings, monkeypatch):
    monkeypatch.setattr(subscribers, "_known", set())
    monkeypatch.setattr(subscribers, "_added", set())
    with contextlib.closing(Receiver()) as listening:
        settings.OUTBOUND_ALLOW = [listening.address]
        yield listening


@pytest.fixture
def send():
    """Runs the loop as it would run this much later, until all that is due has been answered."""

    def run(seconds=20):
        now, sender = timezone.now() + timedelta(seconds=seconds), Sender()
        notices.release(now)
        while True:
            attempts = list(Delivery.objects.values_list("attempts", "status"))
            sender.run(now)
            unchanged = attempts == list(Delivery.objects.values_list("attempts", "status"))
            if unchanged and not sender.calling:
                return

    return run


@pytest.fixture
def staff(api, django_user_model):
    return api.signed_in_as(django_user_model.objects.create_user("boss", is_staff=True))
