import re

from playwright.sync_api import expect

from tests.support.browser import check_tv, overflow, screenshot
from tests.support.nights import Evening
from tests.support.players import CARDS

NAMES = ["Ana", "Bartholomew", "Chidi", "Dee Dee", "Eun-ji", "Farah", "Wolfgang Maximilian W. W."]
PLAYERS = 60
# At 1080p, about what can be read from five metres on a 55-inch screen.
SMALLEST_NAME_PX = 22


def smallest_name(tv):
    return tv.evaluate(
        """() => Math.min(...[...document.querySelectorAll("main li bdi")]
            .filter((name) => name.checkVisibility())
            .map((name) => parseFloat(getComputedStyle(name).fontSize)))"""
    )


def hold_time(tv):
    """So that the seating stays on, however slow the machine is."""
    tv.clock.pause_at(tv.evaluate("Date.now()") / 1000 + 5)


def test_a_full_shop_fits_on_the_tv(devices, server, helper):
    night = Evening(helper, server.guest, listed=False)
    tv = devices.tv()
    tv.clock.install()
    tv.goto(f"/n/{night.code}/tv/")

    def look(name):
        check_tv(tv, f"night-tv-{name}")
        assert smallest_name(tv) >= SMALLEST_NAME_PX

    night.arrive(*(NAMES[number % len(NAMES)] for number in range(PLAYERS)))
    expect(tv.locator("#names li")).to_have_count(PLAYERS)
    look("door")

    hold_time(tv)
    tables = night.round(turn_seconds=None)
    for code in tables[:3]:
        night.finish(code)
    expect(tv.locator("#progress")).to_contain_text(f"{len(tables) - 3} tables playing")
    expect(tv.locator("#tables .line")).to_have_count(PLAYERS)
    expect(tv.locator(".to-act .note")).to_have_text(["0 brains"] * (len(tables) - 3))
    screenshot(tv, "night-tv-round")
    assert smallest_name(tv) >= SMALLEST_NAME_PX
    tv.clock.resume()

    night.act("announce", text="W" * 9 + " Words at the longest that a host may announce." * 4)
    expect(tv.locator("#announcement")).to_be_visible()
    tv.clock.fast_forward(8000)
    expect(tv.locator("#feature .felt")).to_be_visible()
    look("feature")

    night.act("announce", text="")
    night.act("end")
    expect(tv.locator("#feature-turn")).to_have_text("The match is over")
    tv.clock.fast_forward(6000)
    expect(tv.locator(".step-1")).to_be_visible()
    look("podium")
    shown = set()
    for _ in range(int(tv.locator("#sheet").text_content().split()[-1]) + 1):
        shown |= set(tv.locator("#rows bdi").all_text_contents())
        sheet = tv.locator("#sheet").text_content()
        tv.clock.fast_forward(8000)
        expect(tv.locator("#sheet")).not_to_have_text(sheet)
    assert shown == set(night.people)


def test_the_tv_follows_the_address_and_an_old_one_gets_a_plain_page(devices, server, helper):
    night = Evening(helper, server.guest, listed=False).crowd(24)
    path = f"/n/{night.code}/tv/"
    tv = devices.tv()
    tv.clock.install()
    tv.goto(path)
    expect(tv.locator("#names li")).to_have_count(24)

    hold_time(tv)
    night.round(CARDS, turn_seconds=None)
    expect(tv.locator("#tables .note")).to_have_text(["alive"] * 24)

    old_address = tv.locator(".address").text_content()
    page = helper.http.get(path).text.replace(old_address, "10.1.2.3:8000")
    tv.route(f"**{path}", lambda route: route.fulfill(body=page, content_type="text/html"))
    tv.clock.fast_forward(20_000)
    expect(tv.locator(".address")).to_have_text("10.1.2.3:8000")

    old = devices.tv()
    old.add_init_script("delete Promise.any")
    old.goto(path)
    expect(old).to_have_url(re.compile(r"\?plain=1$"))
    expect(old.locator(".code")).to_have_text(night.code)
    expect(old.locator("table")).to_have_count(2)
    expect(old.get_by_role("rowheader").first).to_have_text(re.compile(r"Table\s[15]"))
    screenshot(old, "night-tv-plain")
    assert overflow(old) == (0, 0)
    night.act("end")
