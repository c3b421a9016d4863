from playwright.sync_api import expect

from tests.support.browser import check_page

PATH = "/rules/zombie-dice/calculator/"


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def win_chance(page, move):
    return page.locator(f"#verdict [data-move={move}] dd")


def test_somebody_with_real_dice_gets_the_solved_answer(devices):
    devices.allow("status of 400")
    page = devices.phone()
    page.goto(PATH)
    verdict = page.locator("#verdict")
    expect(win_chance(page, "roll")).to_have_text("46.5%")
    expect(win_chance(page, "stop")).to_have_count(0)

    tap(page, *["Player 1: one more"] * 4, *["Player 2: one more"] * 2)
    tap(page, "Add Green: a brain", "Add Green: a shotgun")
    expect(verdict).to_contain_text("tap the rest of the roll")
    tap(page, "Add Yellow: a shotgun")
    expect(verdict).to_contain_text("Stop!")
    expect(verdict).to_contain_text("Exact")
    expect(verdict).to_contain_text("A roll busts 68.5%")
    expect(win_chance(page, "roll")).to_have_text("49.1%")
    expect(win_chance(page, "stop")).to_have_text("50.1%")
    expect(verdict).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    check_page(page, "calculator")

    tap(page, "Add Red: a shotgun")
    expect(verdict).to_contain_text("is a bust")
    tap(page, "Take back Red: a shotgun")
    page.reload()
    expect(win_chance(page, "stop")).to_have_text("50.1%")

    tap(page, "Bank 1")
    expect(page.get_by_role("radio", name="Player 2")).to_be_checked()
    expect(page.locator("[data-value=score-0]")).to_have_text("5")
    expect(win_chance(page, "roll")).to_have_text("49.9%")


def test_expansions_more_players_and_a_dropped_link(devices):
    devices.allow("ERR_INTERNET_DISCONNECTED")
    page = devices.phone()
    page.goto(PATH)
    verdict = page.locator("#verdict")
    page.get_by_text("Goal, ending and expansions").click()
    page.get_by_label("Double Feature").check()
    page.get_by_label("School Bus").check()
    tap(page, "Add a player", "Add Santa: a helmet", "Add Hunk: a double shotgun")
    expect(page.get_by_role("button", name="Add Santa: a brain")).to_be_disabled()
    tap(page, "Add Hottie: a brain")
    page.get_by_label("On it").check()
    expect(verdict).to_contain_text("Estimated")
    expect(verdict).to_contain_text("1 brain at stake")
    expect(win_chance(page, "bus")).to_be_visible()
    check_page(page, "calculator-horde")

    page.context.set_offline(True)
    tap(page, "Add Green: a brain")
    expect(verdict).to_contain_text("can't be reached")
    page.context.set_offline(False)
    tap(page, "Try again")
    expect(verdict).to_contain_text("2 brains at stake")
