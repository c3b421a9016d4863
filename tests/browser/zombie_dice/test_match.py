"""Whole matches of Zombie Dice, in real browsers against the real server."""

from playwright.sync_api import expect

from tests.support.browser import (
    call_api,
    check_page,
    check_tv,
    open_table,
    quicken,
    sit_down,
    wait_for_table,
)

HTML_NAME = "<img src=x onerror=f()>"


def snapshot(page, code):
    return call_api(page, f"tables/{code}/")


def choose(table):
    """Banks as soon as it is worth while, and tries the bus once a turn."""
    view = table["view"]
    if view.get("bus") == "waiting" and view["bus_bust_chance"] is not None:
        return "bus"
    return "stop" if view["brains"] >= 2 else "roll"


def take_move(page, table):
    wait_for_table(page, table["version"])
    page.locator(f"#board [data-key={choose(table)}]").click()
    expect(page.locator("body")).not_to_have_attribute("data-version", str(table["version"]))


def play_out(pages, code, table):
    """Over the API, which is far quicker than tapping. `pages` are by seat."""
    while table["status"] == "playing":
        body = {"version": table["version"], "move": {"type": choose(table)}}
        table = call_api(pages[table["to_act"]], f"tables/{code}/moves/", body)
    return table


def assert_shows(page, table):
    wait_for_table(page, table["version"])
    view = table["view"]
    expect(page.locator(".lane-score")).to_have_text([str(score) for score in view["scores"]])
    expect(page.locator(".cup li b")).to_have_text([str(n) for n in view["cup"].values()])
    expect(page.locator(".tray-brain b")).to_have_text(str(view["brains"]))


def test_two_phones_and_a_tv_play_a_match(devices, wifi):
    devices.allow("ERR_CONNECTION|ERR_EMPTY_RESPONSE|WebSocket connection")
    ana, tv = devices.laptop(), devices.tv()
    ben = devices.phone(base_url=wifi.url)
    ben.clock.install()
    for page in (ana, ben, tv):
        quicken(page)
    code = open_table(ana, "zombie-dice", "Ana", options={"goal": 5})
    sit_down(ben, code, HTML_NAME)
    tv.goto(f"/t/{code}/tv/")
    wait_for_table(tv)
    table = call_api(ana, f"tables/{code}/start/", {"first_seat": 0})

    assert_shows(ben, table)
    expect(ben.locator(".odds-figure")).to_have_text("2.4%")
    expect(ben.get_by_role("button", name="Roll", exact=True)).to_be_disabled()
    expect(ana.locator("#advice")).to_contain_text("Tap Roll")

    wifi.drop()
    wait_for_table(ana, table["version"])
    ana.keyboard.press("r")
    wait_for_table(ana, table["version"] + 1)
    expect(ben.locator(".thrown")).to_have_count(0)
    wifi.restore()
    ben.clock.fast_forward(30_000)
    table = snapshot(ana, code)
    for page in (ana, ben, tv):
        assert_shows(page, table)
        expect(page.locator("#log")).to_contain_text("Ana rolls")
    check_page(ben, "dice-phone")
    check_tv(tv, "dice-tv")

    while table["view"]["round"] == 1 and table["status"] == "playing":
        take_move((ana, ben)[table["to_act"]], table)
        table = snapshot(ana, code)
    table = play_out([ana, ben], code, table)

    winner = table["result"]["ranks"].index(1)
    expect((ana, ben)[winner].locator("#result")).to_contain_text("You win!")
    expect(tv.locator("#result")).to_contain_text(f"{('Ana', HTML_NAME)[winner]} wins!")
    for page in (ana, ben, tv):
        expect(page.locator("#result")).to_contain_text(f"{max(table['view']['scores'])} brains")
        expect(page.locator("#log")).to_contain_text(f"{HTML_NAME} rolls")
        expect(page.locator("img[src=x]")).to_have_count(0)


def test_teams_play_the_horde_edition(devices):
    phone, tv = devices.phone(), devices.tv()
    for page in (phone, tv):
        quicken(page)
    options = {"goal": 5, "teams": True, "expansions": ["double_feature", "school_bus"]}
    code = open_table(phone, "zombie-dice", "Ana", options=options)
    for name in ("Ben", "Cleo", "Dev"):
        call_api(phone, f"tables/{code}/companions/", {"name": name})
    tv.goto(f"/t/{code}/tv/")
    wait_for_table(tv)
    table = call_api(phone, f"tables/{code}/start/", {"first_seat": 0})

    expect(tv.locator(".lane").first.locator(".player-name")).to_have_text(["Ana", "Cleo"])
    expect(tv.locator(".cup-name")).to_contain_text(["Hunk", "Hottie", "Santa"])
    tapped = None
    while tapped != "bus":
        tapped = choose(table)
        take_move(phone, table)
        table = snapshot(phone, code)
    table = play_out([phone] * 4, code, table)

    winners = "Ana and Cleo" if table["result"]["ranks"][0] == 1 else "Ben and Dev"
    expect(tv.locator("#result")).to_contain_text(f"{winners} win!")
    expect(phone.locator("#log")).to_contain_text("takes the bus")
