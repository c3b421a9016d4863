import json

import pytest

from tests.compatibility import ANSWERS, DUMP, SETTINGS, store
from tests.support import parts
from tests.support.server import Server


@pytest.mark.service
def test_the_kept_data_migrates_opens_and_plays_on(tmp_path):
    database = parts.new_database(parts.shared_postgres_url()) if parts.ON_POSTGRES else ""
    server = Server(tmp_path, DATABASE_URL=database, **SETTINGS)
    server.manage("restore", DUMP)
    # A device that has not been seen for a year is signed out.
    server.shell("import django.db.models.functions as f; Device.objects.update(seen_at=f.Now())")
    with server:
        store.check(server, json.loads(ANSWERS.read_text()))
    assert "Traceback" not in server.log, server.log


def test_an_answer_may_gain_fields_and_lose_none():
    old = {"seats": [{"name": "Ana"}], "now": 1}
    assert list(store.losses(old, {"seats": [{"name": "Ana", "hat": 1}], "now": 2}, "")) == []
    for new in ({"seats": [{"name": "Ben"}]}, {"seats": [{}]}, {"seats": []}, {}):
        assert list(store.losses(old, new, ""))
