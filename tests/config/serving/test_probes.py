import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.players import DICE, ok, refusal, started

pytestmark = pytest.mark.xdist_group("talkative")


def scrape(server):
    token = server.environment["GAMENIGHT_METRICS_TOKEN"]
    response = server.anonymous().http.get("/metrics", headers={"Authorization": f"Bearer {token}"})
    assert response.status_code == 200
    return {
        (sample.name.removeprefix("gamenight_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(response.text)
        for sample in family.samples
    }


def test_metrics_follow_play_and_name_no_table(talkative):
    ana, ben = talkative.guest("Ana"), talkative.guest("Ben")
    before = scrape(talkative)
    code = started([ana, ben])
    with ben.watch(code):
        ana.move(code)
        after = scrape(talkative)
    for key in [
        ("moves_total", "player", DICE),
        ("requests_total", "POST", "/api/v1/tables/<str:code>/moves/", "200"),
        ("tables", "playing"),
    ]:
        assert after[key] - before.get(key, 0) == 1, key
    assert after["sockets",] == after["up", "database"] == 1
    assert code not in str(after)


def test_metrics_are_not_for_players(talkative):
    for caller in (talkative.anonymous(), talkative.guest()):
        assert refusal(caller.http.get("/metrics")) == (401, "not_authenticated")


def test_metrics_are_off_without_a_token(api):
    response = api.anonymous().http.get("/metrics", headers={"Authorization": "Bearer"})
    assert refusal(response) == (404, "not_found")


def test_a_process_without_its_workers_is_alive_and_not_ready(api):
    http = api.anonymous().http
    assert ok(http.get("/healthz")) == {"status": "ok"}
    assert ok(http.get("/readyz"), 503) == {"status": "unready", "database": True, "workers": False}
