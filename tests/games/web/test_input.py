import pytest
from django.core.exceptions import ValidationError

from games.web import address, codes, limits
from games.web.text import clean_name, distinct_name
from tests.support.players import ok, refusal


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("  Ana   María ", "Ana María"),
        ("Jose\u0301", "José"),
        ("李小龙", "李小龙"),
        ("\u202aAna\u202c", "Ana"),
        ("\u2068Ana\u2069 \u200eLee\t", "Ana Lee"),
        ("🧟\u200d♀️", "🧟\u200d♀️"),
        ("<b>=1+1</b>", "<b>=1+1</b>"),
    ],
)
def test_a_name_is_tidied_and_stays_text(api, typed, kept):
    assert clean_name(typed) == api.guest(typed).user["display_name"] == kept


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("Sally", "Sally"),
        ("Sál", "Sál"),
        ("SAL", "SAL 3"),
        ("Sаl", "Sаl 3"),
        ("SaI", "SaI 3"),
        ("S\u200bal", "S\u200bal 3"),
        ("x" * 40, "x" * 38 + " 2"),
    ],
)
def test_a_name_that_looks_like_anothers_gets_a_number(wanted, given):
    assert distinct_name(wanted, beside=["Sal", "Sal 2", "x" * 40]) == given


@pytest.mark.parametrize(
    "typed",
    ["", " ", "\u200b\u200d", "\u3164", "\u2800", "\u0301", "a\x00", "a\nb", "a\u202eb", "x" * 41],
)
def test_a_name_that_cannot_be_shown_is_refused(api, typed):
    with pytest.raises(ValidationError):
        clean_name(typed)
    response = api.anonymous().post("auth/guest/", display_name=typed)
    assert refusal(response) == (400, "invalid")
    assert list(response.json()["errors"]) == ["display_name"]


@pytest.mark.parametrize(
    "body",
    [
        b"{",
        b"[]",
        b"null",
        b"\xff\xfe",
        b'{"display_name": "\\ud800"}',
        b'{"display_name": "\xed\xa0\x80"}',
        b'{"display_name": "Ana", "x": 1e999}',
        b'{"display_name": "Ana", "x": NaN}',
        b'{"display_name": "Ana", "x": {"\\u0000": 1}}',
        b'{"display_name": "Ana", "x": %s}' % (b"[" * 11 + b"]" * 11),
        pytest.param(b"[" * 30_000, id="deep"),
    ],
)
def test_bad_json_is_invalid(api, body):
    assert refusal(api.anonymous().http.post("/api/v1/auth/guest/", content=body)) == (
        400,
        "invalid",
    )


@pytest.mark.parametrize("content_type", ["text/plain", "application/x-www-form-urlencoded"])
def test_json_is_read_whatever_it_is_labelled(api, content_type):
    headers = {"Content-Type": content_type, "Accept": "text/html"}
    body = b'\xef\xbb\xbf{"display_name": "Ana"}'
    ok(api.anonymous().http.post("/api/v1/auth/guest/", content=body, headers=headers), 201)


def test_every_error_under_the_api_is_a_problem(api):
    nobody = api.anonymous()
    assert refusal(nobody.get("nothing/")) == (404, "not_found")
    assert refusal(nobody.get("tables/%00/")) == (404, "not_found")
    assert refusal(nobody.get("tables/", game="\x00")) == (400, "invalid")
    assert refusal(nobody.get("tables/", cursor=10**30)) == (400, "invalid")
    assert refusal(nobody.get("me/")) == (401, "not_authenticated")
    assert refusal(nobody.post("games/")) == (405, "method_not_allowed")
    assert refusal(nobody.post("auth/guest/", x="x" * limits.BODY_BYTES)) == (413, "too_large")


def test_a_post_without_its_trailing_slash_keeps_its_method_and_body(api):
    http = api.anonymous().http
    ok(http.post("/api/v1/auth/guest", json={"display_name": "Ana"}, follow_redirects=True), 201)


def test_guessing_codes_stops_the_guesser_and_nobody_else(api, monkeypatch):
    monkeypatch.setattr(limits.time, "time", lambda: 1_800_000_015)
    guesser, neighbour = api.guests(2)
    code = neighbour.create()
    for _ in range(limits.WRONG_CODES_PER_USER.count):
        assert refusal(guesser.get("tables/ZZZZZZ/")) == (404, "not_found")
    response = guesser.get(f"tables/{code}/")
    assert (refusal(response), response.headers["Retry-After"]) == ((429, "throttled"), "45")
    neighbour.table(code)
    api.anonymous().table(code)


def test_new_codes_survive_being_typed():
    code = codes.new_code()
    assert codes.normalize(f" {code[:3].lower()} {code[3:]} ") == code
    assert codes.normalize(code + "2") is None


@pytest.mark.parametrize(("proxies", "client"), [(0, "peer"), (1, "real"), (3, "peer")])
def test_only_trusted_proxies_name_the_client(settings, proxies, client):
    settings.TRUSTED_PROXIES = proxies
    assert address.client_address("peer", "forged, real") == client
