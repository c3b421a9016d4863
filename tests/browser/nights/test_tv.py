import pytest
from playwright.sync_api import expect

from tests.support.browser import check_tv
from tests.support.nights import Evening

NAMES = ["Ana", "Bartholomew", "Chidi", "Dee Dee", "Eun-ji", "Farah", "Wolfgang Maximilian W. W."]
# At 1080p, about what can be read from five metres on a 55-inch screen.
SMALLEST_NAME_PX = 22


def smallest_name(tv):
    return tv.evaluate(
        """() => Math.min(...[...document.querySelectorAll("main li bdi")]
            .filter((name) => name.checkVisibility())
            .map((name) => parseFloat(getComputedStyle(name).fontSize)))"""
    )


@pytest.mark.parametrize("players", [pytest.param(30, marks=pytest.mark.extra), 60])
def test_a_full_shop_fits_on_the_tv(devices, server, helper, players):
    night = Evening(helper, server.guest, listed=False)
    tv = devices.tv()
    tv.clock.install()
    tv.goto(f"/n/{night.code}/tv/")

    def look(name):
        check_tv(tv, f"night-tv-{players}-{name}")
        assert smallest_name(tv) >= SMALLEST_NAME_PX

    night.arrive(*(NAMES[number % len(NAMES)] for number in range(players)))
    expect(tv.locator("#names li")).to_have_count(players)
    look("door")

    tables = night.round(turn_seconds=None)
    for code in tables[:3]:
        night.finish(code)
    expect(tv.locator("#progress")).to_contain_text(f"{len(tables) - 3} tables playing")
    expect(tv.locator("#tables .line")).to_have_count(players)
    expect(tv.locator(".to-act .note")).to_have_text(["0 brains"] * (len(tables) - 3))
    look("round")

    night.act("end")
    expect(tv.locator(".step-1")).to_be_visible()
    look("podium")
    sheets = -(-players // 22)
    shown = set()
    for _ in range(sheets):
        shown |= set(tv.locator("#rows bdi").all_text_contents())
        sheet = tv.locator("#sheet").text_content()
        tv.clock.fast_forward(8000)
        expect(tv.locator("#sheet")).not_to_have_text(sheet)
    assert shown == set(night.people)
