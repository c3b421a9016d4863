from django.contrib.admin.models import LogEntry

from games.accounts.models import AVATARS, User
from tests.support.players import ok, refusal
from tests.support.server import ROOT


def test_a_player_exports_what_staff_can(api, staff, browser_of):
    ana = api.member("ana", email="ana@example.com")
    ana.create()
    browser = browser_of(User.objects.get(username="ana"))
    download = browser.get("/account/export/")
    assert "attachment" in download["Content-Disposition"]
    assert download.json() == ok(ana.get("me/export/"))
    assert download.json() == ok(staff.get(f"people/{ana.user['id']}/export/"))
    assert download.json()["account"]["email"] == "ana@example.com"


def test_erasing_needs_the_password_if_there_is_one(api, guest_browser):
    ana, guest = api.member("ana"), guest_browser()
    for body in ({}, {"password": "a wrong guess"}):
        assert list(ok(ana.post("me/erase/", **body), 400)["errors"]) == ["password"]
    ok(ana.post("me/erase/", password="correct horse"), 204)
    assert "Your account is erased." in guest.post("/account/erase/", follow=True).text
    assert ana.get("me/").status_code == guest.get("/api/v1/me/").status_code == 401
    assert {user.display_name for user in User.objects.all()} == {"Former player"}


def test_the_last_owner_cannot_erase_themselves(api, person):
    first, last = (api.signed_in_as(person("owner", name)) for name in ("first", "last"))
    ok(first.post("me/erase/", password="correct horse"), 204)
    assert refusal(last.post("me/erase/", password="correct horse")) == (409, "own_account")


def test_erasing_reaches_a_bans_reason_and_the_name_of_a_merged_account(api, staff):
    old, new = (api.guest(name).user["id"] for name in ("Zelda Old", "Zelda New"))
    ok(staff.post(f"people/{old}/ban/", reason="Zelda shouted", days=3))
    ok(staff.post(f"people/{new}/merge/", source=old))
    ok(staff.post(f"people/{new}/erase/"), 204)
    assert "Zelda" not in str([*User.objects.values(), *LogEntry.objects.values()])


def test_a_player_chooses_any_avatar_that_is_drawn(api):
    art = (ROOT / "games/static/games/art/icons.svg").read_text("utf-8")
    assert art.count('id="seat-') == AVATARS
    ana = api.guest()
    for avatar in (0, AVATARS - 1):
        ok(ana.post("me/avatar/", avatar=avatar))
        assert ok(ana.get("me/"))["avatar"] == avatar
    assert refusal(ana.post("me/avatar/", avatar=AVATARS)) == (400, "invalid")
