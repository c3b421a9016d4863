"""A stranger who has scanned a table's code."""

from playwright.sync_api import expect

from tests.support.browser import call_api, check_page, wait_for_table
from tests.support.parts import wait_until
from tests.support.players import DICE, ok


def scan(phone, code, name):
    phone.goto(f"/t/{code}/")
    wait_for_table(phone)
    phone.get_by_label("Your name").fill(name)
    return phone.get_by_role("button", name="Sit down")


def test_two_taps_give_one_seat_on_the_same_page_with_all_that_a_player_has(devices, new_server):
    shop = new_server()
    shop.shell("Store.objects.update_or_create(defaults={'chat_enabled': True})")
    host, phone = shop.guest("Hal"), devices.phone(base_url=shop.url)
    code = host.create(DICE, max_players=3)
    button = scan(phone, code, "Ida")
    expect(phone.locator("#chat")).to_be_hidden()
    button.evaluate("(button) => { window.isFirstPage = true; button.click(); button.click(); }")
    expect(phone.locator("#seats li").nth(1)).to_have_text("Ida you")
    expect(phone.get_by_role("button", name="Report or block Hal")).to_be_visible()
    phone.get_by_label("Say something").fill("Hello")
    phone.get_by_role("button", name="Send").tap()
    expect(phone.locator("#log .said")).to_contain_text("Ida: Hello")
    check_page(phone, "just-sat-down")

    table = host.do(code, "start", first_seat=1)
    assert [seat["player_id"] for seat in table["seats"]][1:] == [call_api(phone, "me/")["id"]]
    phone.locator("#board [data-key=roll]").tap()
    wait_for_table(phone, table["version"] + 1)
    assert phone.evaluate("window.isFirstPage")


def test_a_refused_name_is_explained_and_can_be_corrected(devices, server):
    phone = devices.phone()
    button = scan(phone, server.guest("Hal").create(DICE), "   ")
    button.tap()
    expect(phone.locator("#join .errorlist")).to_be_visible()
    phone.get_by_label("Your name").fill("Ida")
    button.tap()
    expect(phone.locator("#seats li").nth(1)).to_have_text("Ida you")


def test_whoever_is_too_late_for_the_last_seat_is_told_and_watches(devices, server):
    host, phone = server.guest("Hal"), devices.phone()
    code = host.create(DICE, max_players=2)

    def after_another(route):
        if route.request.method == "POST":
            ok(server.guest("Quick").post(f"tables/{code}/join/"))
        route.continue_()

    button = scan(phone, code, "Ida")
    phone.route(f"**/t/{code}/", after_another)
    button.tap()
    expect(phone.locator("#over-table [role=alert]")).to_contain_text("full")
    expect(phone.locator("#watching")).to_be_visible()
    expect(phone.locator("#seats")).to_contain_text("Quick")


def test_a_new_phone_shows_the_form_with_no_style_fetched_and_has_them_all_later(devices, server):
    phone, code = devices.phone(), server.guest("Hal").create(DICE)
    asked = []
    phone.on("request", lambda request: asked.append(request.url.rpartition("/")[2]))
    button = scan(phone, code, "Ida")
    assert [name for name in asked if name.endswith(".css")] == []
    assert phone.evaluate("document.fonts.load('1rem Shamble').then((found) => found.length)") == 1
    look = "[...document.styleSheets].map((sheet) => sheet.cssRules.length)"
    rules = phone.evaluate(look)
    assert len(rules) == 3
    with phone.expect_request_finished(lambda request: request.url.endswith("board.css")):
        button.tap()
    assert {"site.css", "table-page.css", "board.css"} <= set(asked)
    phone.reload()
    assert phone.locator("style").count() == 0
    assert phone.evaluate(look)[:3] == rules


def test_whoever_sits_down_before_the_board_has_come_gets_one_socket(devices, server):
    host, phone = server.guest("Hal"), devices.phone()
    code, held, sockets = host.create(DICE), [], []
    phone.route("**/board.js", lambda route: held.append(route))
    phone.on("websocket", lambda socket: sockets.append(socket))
    phone.goto(f"/t/{code}/")
    phone.get_by_label("Your name").fill("Ida")
    phone.route(f"**/t/{code}/", lambda route: held.append(route), times=1)
    with phone.expect_request(lambda request: request.method == "POST"):
        phone.get_by_role("button", name="Sit down").tap()
    wait_until(lambda: phone.evaluate("true") and len(held) == 2)
    board, form = held
    with phone.expect_request_finished(lambda request: request.url.endswith("board.js")):
        board.continue_()
    phone.evaluate("(url) => import(url).then(() => {})", board.request.url)
    assert sockets == []
    form.continue_()
    expect(phone.locator("#seats li").nth(1)).to_have_text("Ida you")
    host.do(code, "start", first_seat=1)
    expect(phone.locator("#board [data-key=roll]")).to_be_visible()
    assert len(sockets) == 1
