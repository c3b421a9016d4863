from playwright.sync_api import expect

from games.web import limits
from tests.support.browser import overflow, screenshot
from tests.support.nights import SHORT, Evening
from tests.support.players import CARDS

WIDE = "W" * (limits.NAME_LENGTH - 1)
BUTTON_SPILLS = """() => [...document.querySelectorAll("main .button")]
    .some((button) => button.scrollWidth > button.clientWidth + 20)"""


def test_no_page_scrolls_sideways_with_the_widest_names(devices, new_server):
    shop = new_server()
    owner = shop.owner()
    night = Evening(owner, shop.guest, name="W" * 60).arrive(*(WIDE + end for end in "ABC"))
    (dice,) = night.round(options=SHORT)
    match = night.play_out(dice)["match_id"]
    (cards,) = night.round(CARDS)
    shop.guest(WIDE).create()
    phone = devices.phone(base_url=shop.url)
    cookies = [{"name": n, "value": v, "url": shop.url} for n, v in owner.cookies.items()]
    phone.context.add_cookies(cookies)

    paths = [
        *("/", "/nights/", "/history/store/", "/leaderboard/", f"/t/{dice}/", f"/t/{cards}/"),
        *(f"/n/{night.code}/{page}" for page in ("", "console/", "log/", "poster/")),
        *(f"/matches/{match}/{page}" for page in ("", "review/")),
    ]
    too_wide = []
    for number, path in enumerate(paths):
        phone.goto(path)
        expect(phone.locator("main")).to_contain_text("WWW")
        screenshot(phone, f"long-names-{number}")
        too_wide += [path] if overflow(phone)[0] or phone.evaluate(BUTTON_SPILLS) else []
    assert not too_wide
