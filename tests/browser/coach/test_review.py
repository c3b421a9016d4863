import re

from playwright.sync_api import expect

from tests.support.browser import check_page
from tests.support.players import ok, play_out, seated, started

HOSTILE = "<img src=x onerror=alert(1)> Zoë"


def test_a_duel_is_told_as_luck_and_skill(devices, server):
    players = [server.guest(HOSTILE), server.guest("Ben")]
    table = play_out(players, started(players))
    found = ok(players[0].get(f"matches/{table['match_id']}/review/"))
    page = devices.phone()
    page.goto(f"/matches/{table['match_id']}/review/")

    expect(page.locator("#story")).to_contain_text("Exact")
    expect(page.locator("#legend")).to_contain_text(HOSTILE)
    # It opens on the costliest decision, and these players stop far too early.
    worst = max(found["moves"], key=lambda move: move["cost"])
    expect(page.get_by_role("slider")).to_have_value(str(found["moves"].index(worst) + 1))
    expect(page.locator("#moment .tag")).to_have_text(re.compile(r"(Mistake|Blunder) −\d"))
    expect(page.locator("#moment .best")).to_contain_text("Roll")
    check_page(page, "review")

    slider = page.get_by_role("slider")
    slider.press("Home")
    expect(page.locator("#legend b")).to_have_text(["46.5%", "53.5%"])
    page.get_by_role("button", name="Next move").click()
    expect(page.locator("#moment .die")).to_have_count(3)
    page.locator(".chart").click()
    assert abs(int(slider.input_value()) - len(found["moves"]) / 2) <= 1

    page.get_by_text("Every move").click()
    expect(page.locator("#moves .move-row")).to_have_count(len(found["moves"]))
    page.locator("#moves .move-row").last.click()
    winner = table["result"]["ranks"].index(1)
    expect(page.locator("#legend b").nth(winner)).to_have_text("100.0%")


def test_teams_with_bots_and_expansions_are_marked_as_estimated(devices, server):
    host = server.guest("Ana")
    options = {"goal": 8, "teams": True, "expansions": ["double_feature", "school_bus"]}
    code = seated([host], options=options)
    for level in ("expert", "classic", "timid", "expert", "classic"):
        host.do(code, "bots", level=level)
    host.do(code, "start")
    with host.watch(code) as socket:
        while (table := socket.until(lambda t: t["to_act"] in (0, None)))["status"] == "playing":
            socket.send(type="move", version=table["version"], move=table["you"]["legal_moves"][-1])
            socket.next("update")

    page = devices.laptop()
    page.goto(f"/matches/{table['match_id']}/review/")
    expect(page.locator("#story")).to_contain_text("Estimated")
    expect(page.locator(".chart polygon")).to_have_count(3)
    expect(page.locator("#legend li").first).to_contain_text(re.compile("Ana and "))
    expect(page.locator("#accounts section")).to_have_count(6)
    check_page(page, "review-teams")
