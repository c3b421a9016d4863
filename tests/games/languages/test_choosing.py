import re

import pytest
from django.utils import translation

from games.store.models import Store
from tests.support.nights import Evening
from tests.support.players import ok, refusal, started

SPANISH = {"Accept-Language": "es-MX,es;q=0.9,en;q=0.5"}
NOT_YOUR_TURN = {"en": "It is not your turn.", "es": "No es tu turno."}


def language_of(response):
    (language,) = re.findall(r'<html lang="([^"]+)"', response.text)
    assert response.headers["Content-Language"] == language
    return language


@pytest.mark.parametrize(
    ("path", "asked", "given"),
    [
        ("/", "", "en"),
        ("/", "es-419", "es"),
        ("/", "de, es;q=0.5", "es"),
        ("/", "en-US, es;q=0.5", "en"),
        ("/", "ar", "en"),
        ("/?lang=ES-mx", "en", "es"),
        ("/?lang=ar", "es", "es"),
        ("/?lang=%ff&lang", "", "en"),
    ],
)
def test_a_page_is_in_the_best_language_that_there_is(client, db, path, asked, given):
    page = client.get(path, headers={"Accept-Language": asked})
    assert language_of(page) == given
    assert ("Pasa, no mordemos." in page.text) == (given == "es")
    assert 'dir="ltr"' in page.text
    assert translation.get_language() == "en"


def test_the_switch_overrules_the_browser_and_leads_back(client, db):
    switched = client.post("/language/?next=/rules/", {"language": "en"}, headers=SPANISH)
    assert switched.url == "/rules/"
    assert language_of(client.get("/rules/", headers=SPANISH)) == "en"
    assert client.post("/language/?next=//elsewhere.test/", {"language": "es"}).url == "/"
    assert language_of(client.get("/rules/")) == "es"


def test_the_scripts_catalogue_is_kept_by_the_browser_until_it_changes(client, db):
    (address,) = re.findall(r'src="(/jsi18n/[^"]+)"', client.get("/?lang=es").text)
    script = client.get(address.replace("&amp;", "&"))
    assert "En el cubilete" in script.text
    assert "immutable" in script["Cache-Control"]
    assert "Cache-Control" not in client.get("/jsi18n/?lang=es&v=older")
    assert "En el cubilete" not in client.get("/jsi18n/").text


def test_tvs_and_posters_follow_the_store(api, client):
    owner = api.member("sal", is_staff=True, is_superuser=True)
    table, night = owner.create(), Evening(owner, None).code
    weekly = {"name": "Late", "starts_at": "2130-01-06T19:00", "repeat": "weekly"}
    series = ok(owner.post("series/", **weekly, until="2130-01-06"), 201)["code"]
    shared = [f"/t/{table}/tv/", f"/t/{table}/tv/plain/", f"/n/{night}/tv/", f"/n/{night}/poster/"]
    shared += [f"/s/{series}/{page}/" for page in ("tv", "league/tv", "poster")]

    assert {language_of(client.get(path, headers=SPANISH)) for path in shared} == {"en"}
    assert ok(owner.post("store/", language="es"))["language"] == "es"
    assert {language_of(client.get(path)) for path in shared} == {"es"}
    assert language_of(client.get(f"/n/{night}/poster/?lang=en")) == "en"
    assert language_of(client.get(f"/n/{night}/")) == "en"

    assert refusal(owner.post("store/", language="ar")) == (400, "invalid")
    Store.objects.update(language="nl")
    assert language_of(client.get(shared[0])) == "en"


def test_a_nights_log_is_worded_for_whoever_reads_it(api):
    evening = Evening(api.member("sal", is_staff=True), None)
    evening.host.http.headers.update(SPANISH)
    evening.act("players", name="Pat")
    assert evening.console()["log"][0]["text"] == "Registró la llegada de Pat"
    del evening.host.http.headers["Accept-Language"]
    assert evening.console()["log"][0]["text"] == "Checked in Pat"


def test_refusals_over_rest_are_in_the_readers_language_with_the_same_code(server):
    ana, ben = server.guest("Ana"), server.guest("Ben")
    code = started([ana, ben])
    move = {"version": ben.table(code)["version"], "move": {"type": "roll"}}
    # The writer's thread refuses these, and must not keep a language from one to the next.
    for language, headers in (("es", SPANISH), ("en", {})):
        answer = ben.http.post(f"/api/v1/tables/{code}/moves/", json=move, headers=headers)
        assert refusal(answer) == (409, "not_your_turn")
        assert answer.json()["detail"] == NOT_YOUR_TURN[language]

    ben.http.headers.update(SPANISH)
    assert ben.post("tables/").json()["errors"] == {"game": ["Este campo es requerido."]}
    assert "demasiado grande" in ben.post("tables/", game="x" * 200_000).json()["detail"]


def test_each_socket_at_one_table_hears_its_own_language(server):
    ana, ben = server.guest("Ana"), server.guest("Ben")
    code = started([ana, ben])
    with (
        ben.watch(code, headers=SPANISH) as spanish,
        ben.watch(code) as english,
        ben.socket(f"tables/{code}/?lang=es") as by_address,
    ):
        by_address.next("snapshot")
        readers = [(spanish, "es"), (english, "en"), (by_address, "es")]
        for socket, language in readers:
            socket.send(type="move", version=socket.table["version"], move={"type": "roll"})
            error = socket.next("error")
            assert (error["code"], error["detail"]) == ("not_your_turn", NOT_YOUR_TURN[language])

        spanish.send(type="react", reaction="no-such")
        assert spanish.next("error")["detail"] == "Esa reacción no existe."
        for speaker in (spanish, english):
            speaker.send(type="react", reaction="good_luck")
            heard = [socket.next("reaction")["text"] for socket, _ in readers]
            assert heard == ["¡Suerte!", "Good luck!", "¡Suerte!"]


def test_what_describes_a_game_keeps_no_earlier_readers_language(api):
    reader = api.anonymous()
    for headers, label in (({}, "Timid"), (SPANISH, "Tímido"), ({}, "Timid")):
        games = ok(reader.http.get("/api/v1/games/", headers=headers))["results"]
        assert label in {bot["label"] for game in games for bot in game["bot_levels"]}
