from datetime import timedelta

import pytest
from django.utils import timezone


@pytest.fixture
def wait(monkeypatch):
    """Lets seconds pass at once, for the application in this process."""
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)

    def let_pass(seconds):
        nonlocal now
        now += timedelta(seconds=seconds)

    return let_pass
