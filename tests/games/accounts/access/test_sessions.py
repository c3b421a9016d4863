import pytest
from django.contrib.sessions.backends import db

from games.accounts.access.sessions import SessionStore

pytestmark = pytest.mark.django_db


def stored_by_django(**data):
    session = db.SessionStore()
    session.update(data)
    session.create()
    return session


def test_a_session_that_django_stored_is_read():
    key = stored_by_django(device=7).session_key
    assert SessionStore(key)["device"] == 7
    assert SessionStore().exists(key)
    assert not SessionStore().exists(key[::-1])


def test_an_expired_or_invented_key_is_never_taken_up():
    old = stored_by_django(device=7)
    old.set_expiry(-1)
    old.save()
    for key in (old.session_key, "a" * 32):
        session = SessionStore(key)
        assert session.get("device") is None
        session.save()
        assert session.session_key not in (key, None)


def test_a_cookie_with_a_nul_character_counts_as_none(client):
    assert client.get("/rules/", HTTP_COOKIE=r'sessionid="aaaa\000aaaaaaaa"').status_code == 200
