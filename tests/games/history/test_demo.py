import io

import pytest
from django.core.management import CommandError, call_command

from games.engine import registry
from games.history import verification
from games.history.models import Match, Rating
from games.tables import selectors as tables
from tests.games.history.matches import start


def test_the_demo_fills_an_empty_store_with_labelled_matches(clerk_client):
    call_command("demo", matches=len(registry.slugs()), stdout=io.StringIO())

    matches = Match.objects.order_by("pk")
    assert [match.game for match in matches] == registry.slugs()
    for match in matches:
        assert (match.status, match.demo, match.rated) == ("finished", True, False)
        assert verification.verify(verification.record_of(match)).verdict == "verified"
    for path in ("/history/store/", f"/matches/{match.uuid}/", f"/matches/{match.uuid}/verify/"):
        assert "Demo, played by bots" in clerk_client.get(path).text
    assert clerk_client.get(f"/api/v1/matches/{match.uuid}/").json()["demo"] is True
    assert not Rating.objects.exists()
    assert not tables.public_tables().exists()


def test_the_demo_refuses_a_store_in_use(people):
    start(people)
    with pytest.raises(CommandError, match="in use"):
        call_command("demo")
    assert Match.objects.count() == 1
