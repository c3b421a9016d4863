from playwright.sync_api import expect

from tests.support.browser import check_page, check_small_phones

PATH = "/rules/zombie-dice/calculator/"


def tap(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator("#turn")).to_have_attribute("aria-busy", "false")


def roll(page, *dice):
    tap(page, *(f"Add {die}" for die in dice))


def bank(page, brains):
    page.get_by_label("enter the turn's brains").fill(str(brains))
    tap(page, "Bank")


def win_chance(page, move):
    return page.locator(f"#verdict [data-move={move}] dd")


def test_a_table_with_real_dice_gets_the_solved_answer_and_a_winner(devices):
    page = devices.phone()
    page.goto("/")
    page.get_by_role("link", name="calculator").click()
    verdict, scores = page.locator("#verdict"), page.locator(".lane-score")
    expect(win_chance(page, "roll")).to_have_text("46.5%")
    expect(win_chance(page, "stop")).to_have_count(0)

    page.get_by_text("Change a score").click()
    tap(page, *["Player 1: one more"] * 4, *["Player 2: one more"] * 2)
    roll(page, "Green: a brain", "Red: a brain")
    tap(page, "Take back Red: a brain")
    roll(page, "Green: a shotgun", "Yellow: a shotgun")
    for text in ("Stop!", "Exact", "A roll busts 68.5%"):
        expect(verdict).to_contain_text(text)
    expect(win_chance(page, "roll")).to_have_text("49.1%")
    expect(win_chance(page, "stop")).to_have_text("50.1%")
    expect(verdict).to_be_in_viewport()
    check_page(page, "calculator")

    roll(page, "Red: a shotgun", "Red: a brain", "Red: a brain")
    expect(page.locator("#news")).to_contain_text("Bust! Player 1 drops 3 brains")
    expect(page.get_by_role("button", name="Stop and bank")).to_be_disabled()
    page.reload()
    expect(page.locator("#whose-turn")).to_have_text("Player 2's turn")
    tap(page, "Undo")
    expect(win_chance(page, "stop")).to_have_text("50.1%")
    tap(page, "Stop and bank 1")
    expect(scores).to_have_text(["5", "2"])
    expect(win_chance(page, "roll")).to_have_text("49.9%")

    page.clock.install()
    page.clock.pause_at("2100-01-01")
    tap(page, "Bust", "Bust")
    page.clock.resume()
    expect(page.locator("#whose-turn")).to_have_text("Player 1's turn")
    page.get_by_text("Players, rules").click()
    page.get_by_role("textbox", name="Player 1").fill("<b>Ana</b>")
    bank(page, 8)
    expect(page.locator(".phase")).to_have_text("Last round! Player 2 needs 12 to win")
    bank(page, 3)
    expect(page.locator("#whose-turn")).to_have_text("<b>Ana</b> wins!")
    check_page(page, "calculator-over")
    tap(page, "Play again")
    expect(scores).to_have_text(["0", "0"])
    tap(page, "Undo")
    expect(scores).to_have_text(["13", "5"])


def test_expansions_teams_and_a_dropped_link(devices):
    devices.allow("ERR_INTERNET_DISCONNECTED|status of 400")
    page = devices.phone()
    page.goto(PATH)
    page.get_by_text("Players, rules").click()
    for option in ("Double Feature", "School Bus", "Teams"):
        page.get_by_label(option).check()
    page.get_by_role("textbox", name="Player 1").fill("Maximiliana Wu")
    tap(page, "Add a player", "Start a new game")
    expect(page.locator("#setup-problem")).to_contain_text("even number")
    tap(page, "Add a player", "Start a new game")

    roll(page, "Santa: a helmet", "Hottie: a brain")
    expect(page.get_by_role("button", name="Add Santa: a brain")).to_be_disabled()
    roll(page, "Green: a brain")
    expect(page.locator("#verdict")).to_contain_text("Estimated")
    expect(win_chance(page, "bus")).to_be_visible()
    tap(page, "Take the bus")
    roll(page, "Hunk: a double shotgun", "Bus: a triple brain")
    check_page(page, "calculator-horde")
    check_small_phones(page)

    page.context.set_offline(True)
    roll(page, "Green: a brain")
    expect(page.locator("#problem")).to_contain_text("can't be reached")
    page.context.set_offline(False)
    tap(page, "Try again")
    expect(page.locator("#news")).to_contain_text("A rescue! Hottie got away")
    expect(page.locator(".tray-title b")).to_have_text(["5", "0", "2/4"])

    page.get_by_text("Change a score").click()
    tap(page, "Leave: Player 2", "Leave: Player 4")
    expect(page.locator("#whose-turn")).to_have_text("Maximiliana Wu and Player 3 win!")
