import pytest
from django.test import Client

from config.serving import proxy
from config.upkeep import notes

URL = "https://games.store.test"
GOOD = {"Host": "games.store.test", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}


def without(*names):
    return {name: value for name, value in GOOD.items() if name not in names}


@pytest.fixture
def online(settings, computer, db):
    settings.PUBLIC_URL, settings.BEHIND_TLS, settings.TRUSTED_PROXIES = URL, True, 1
    settings.ALLOWED_HOSTS = ["games.store.test", "testserver"]
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    settings.SECURE_SSL_REDIRECT = True


@pytest.mark.parametrize(
    ("path", "headers", "status", "words"),
    [
        ("/rules/", without("X-Forwarded-Proto"), 400, "X-Forwarded-Proto"),
        ("/api/v1/games/", without("X-Forwarded-Proto"), 400, "X-Forwarded-Proto"),
        ("/rules/", GOOD | {"Host": "web1:8000"}, 400, "Host header"),
        ("/ws/v1/lobby/", GOOD | {"Sec-WebSocket-Key": "a2V5"}, 426, "Upgrade"),
        ("/rules/", without("X-Forwarded-For"), 200, "X-Forwarded-For"),
    ],
)
def test_the_page_and_the_log_name_the_cause(online, client, caplog, path, headers, status, words):
    for _ in range(2):
        response = client.get(path, headers=headers)
        assert response.status_code == status
        assert status == 200 or words in response.text
    assert caplog.text.count(words) == 1
    assert list(notes.read().proxy_troubles) == [response[proxy.HEADER]]


def test_a_good_proxy_and_a_visitor_on_plain_http_are_no_trouble(online, client):
    assert client.get("/rules/", headers=GOOD).status_code == 200
    assert client.get("/rules/", headers=GOOD | {"X-Forwarded-Proto": "http"}).status_code == 301
    assert not proxy.recent_troubles()


def test_a_proxy_that_adds_nothing_makes_one_redirect_and_no_circle(online, client):
    first = client.get("/rules/")
    assert (first.status_code, first.cookies[proxy.REDIRECTED]["secure"]) == (301, True)
    assert "X-Forwarded-Proto" in client.get("/rules/").text


@pytest.mark.parametrize(
    "headers",
    [GOOD, {"Host": "games.store.test"}, {"Sec-Fetch-Site": "same-origin"}],
    ids=["all headers", "only Host", "none"],
)
def test_signing_in_through_tls_with_no_public_url_names_it(computer, db, caplog, headers):
    browser = Client(enforce_csrf_checks=True, headers=headers | {"Origin": URL})
    response = browser.post("/account/sign-in/")
    assert response.status_code == 403
    assert "GAMENIGHT_PUBLIC_URL" in response.text
    assert "GAMENIGHT_PUBLIC_URL" in caplog.text


def test_a_form_from_another_site_blames_no_setting(computer, db):
    browser = Client(enforce_csrf_checks=True, headers={"Origin": "https://other.test"})
    assert "went stale" in browser.post("/account/sign-in/").text
    assert not proxy.recent_troubles()


def test_staff_see_the_trouble_and_players_do_not(computer, settings, owner):
    settings.PUBLIC_URL = "http://games.store.test"
    player = Client(headers={"X-Forwarded-For": "192.0.2.7"})
    assert "GAMENIGHT_TRUSTED_PROXIES" not in player.get("/").text
    for path in ("/", "/admin/", "/admin/computer/"):
        assert "GAMENIGHT_TRUSTED_PROXIES" in owner.get(path).text
