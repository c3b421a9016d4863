import pytest

from games.accounts.models import User
from tests.support.players import ok, play_out, refusal, started

LOGIN = {"username": "ana", "password": "correct horse"}
CHANGE = {"old_password": "correct horse", "new_password": "battery staple"}


def test_registration_is_closed_until_the_store_opens_it(api, client):
    closed = (403, "registration_closed")
    assert refusal(api.anonymous().post("auth/register/", **LOGIN)) == closed
    assert refusal(api.guest().post("me/membership/", **LOGIN)) == closed
    assert "Ask them for a sign-in link" in client.post("/account/register/", LOGIN).text
    assert not User.objects.filter(is_guest=False).exists()


def test_registering_makes_a_plain_member(api, open_registration):
    body = {**LOGIN, "display_name": "Ana G", "is_staff": True, "is_helper": True}
    user = ok(api.anonymous().post("auth/register/", **body), 201)["user"]
    assert (user["display_name"], user["is_guest"], user["role"]) == ("Ana G", False, "player")
    assert api.anonymous().as_member(**LOGIN).user == user


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("username", "ÉLODIE", "Someone has that username"),
        ("username", "ana g", "no spaces"),
        ("username", "ﬃ" * 100, "at most 150"),
        ("password", "short", "too short"),
        ("password", "password1", "too common"),
    ],
)
def test_registering_names_what_is_wrong(
    api, client, person, open_registration, field, value, cause
):
    person("player", "élodie")
    errors = ok(api.anonymous().post("auth/register/", **LOGIN | {field: value}), 400)["errors"]
    assert cause in errors[field][0]
    form = client.post("/account/register/", LOGIN | {field: value}).context["form"]
    assert cause in form.errors[field][0]
    assert User.objects.count() == 1


def test_a_username_taken_at_the_last_moment_is_a_plain_error(api, open_registration, monkeypatch):
    api.member("ANA")
    monkeypatch.setattr(User, "validate_unique", lambda user: None)
    assert "username" in ok(api.anonymous().post("auth/register/", **LOGIN), 400)["errors"]


def test_a_guest_becomes_a_member_and_keeps_seat_and_history(api, open_registration):
    guest, other = api.guest("Ana G"), api.guest("Ben")
    code = started([guest, other])
    match_id = play_out([guest, other], code)["match_id"]
    before = guest.user
    guest.signed_in(ok(guest.post("me/membership/", **LOGIN)))
    assert guest.user == before | {"is_guest": False, "username": "ana"}
    elsewhere = api.anonymous().as_member(**LOGIN)
    assert elsewhere.table(code)["you"]["seat"] == 0
    assert [match["id"] for match in ok(elsewhere.get("matches/"))["results"]] == [match_id]
    assert refusal(guest.post("me/membership/", **LOGIN)) == (409, "already_member")


def test_a_new_name_shows_at_the_table(api):
    ana = api.guest()
    code = ana.create()
    assert ok(ana.post("me/name/", display_name="Annie"))["display_name"] == "Annie"
    assert ana.table(code)["seats"][0]["name"] == "Annie"


def test_changing_the_password_signs_out_all_but_the_renewed_device(api, browser_of):
    phone = api.member("ana")
    tablet, browser = api.anonymous().as_member(**LOGIN), browser_of(User.objects.get())
    renewed = api.anonymous().signed_in(ok(phone.post("me/password/", **CHANGE)))
    assert [each.get("me/").status_code for each in (phone, tablet, renewed)] == [401, 401, 200]
    assert browser.get("/account/").status_code == 302
    api.anonymous().as_member("ana", "battery staple")


@pytest.mark.parametrize(
    ("path", "options"),
    [("/account/password/", {}), ("/api/v1/me/password/", {"content_type": "application/json"})],
)
def test_the_browser_that_changes_the_password_stays_signed_in(person, browser_of, path, options):
    ana = person("player")
    browser = browser_of(ana)
    browser.post(path, CHANGE, **options)
    assert User.objects.get().check_password("battery staple")
    assert browser.get("/account/").status_code == 200
    assert ana.devices.count() == 1


def test_the_old_password_is_needed_and_cannot_be_guessed_at(api):
    ana = api.member("ana")
    assert "old_password" in ok(ana.post("me/password/", new_password="staple gun"), 400)["errors"]
    for _ in range(9):
        ok(ana.post("me/password/", **CHANGE | {"old_password": "wrong"}), 400)
    assert refusal(ana.post("me/password/", **CHANGE)) == (429, "throttled")
    assert refusal(api.guest().post("me/password/", **CHANGE)) == (409, "not_member")


def test_people_see_and_revoke_only_their_own_devices(api, browser_of):
    phone, stranger = api.member("ana"), api.guest()
    browser = browser_of(User.objects.get(username="ana"))
    listed = ok(phone.get("me/devices/"))["results"]
    assert [device["current"] for device in listed] == [False, True]
    route = f"/api/v1/me/devices/{listed[0]['id']}/"
    assert refusal(stranger.http.delete(route)) == (404, "not_found")
    assert refusal(phone.http.delete(f"/api/v1/me/devices/{10**30}/")) == (404, "not_found")
    assert browser.get("/account/").status_code == 200
    ok(phone.http.delete(route), 204)
    assert browser.get("/account/").status_code == 302


def test_only_a_changed_password_signs_out_not_a_stronger_hash(api, settings):
    phone = api.member("ana")
    hashers = settings.PASSWORD_HASHERS
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher", *hashers]
    api.anonymous().as_member(**LOGIN)
    assert User.objects.get().password.startswith("scrypt")
    ok(phone.get("me/"))
