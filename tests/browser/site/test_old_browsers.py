"""What an older browser lacks is taken away from this one."""

from playwright.sync_api import expect

from tests.support.browser import screenshot
from tests.support.players import started

WITHOUT_DIALOGS = """for (const name of ["showModal", "close", "open", "returnValue"]) {
    delete HTMLDialogElement.prototype[name];
}
Object.setPrototypeOf(HTMLDialogElement.prototype, HTMLUnknownElement.prototype);"""


def test_below_the_floor_a_page_says_so_and_a_tv_gets_the_plain_page(devices, server):
    tv = devices.tv()
    tv.goto("/rules/")
    expect(tv.get_by_text("This browser is too old")).to_be_hidden()
    tv.add_init_script("delete Promise.any")
    tv.reload()
    expect(tv.get_by_text("This browser is too old")).to_be_visible()
    code = server.guest("Ana").create()
    tv.goto(f"/t/{code}/tv/", wait_until="commit")
    expect(tv.get_by_role("rowheader", name="Ana")).to_be_visible()
    assert tv.url.endswith("/tv/plain/")
    screenshot(tv, "tv-plain")


def test_dialogs_work_where_the_browser_has_none_and_close_with_the_page(devices):
    phone = devices.phone()
    phone.add_init_script(WITHOUT_DIALOGS)
    phone.goto("/")
    dialog = phone.locator("dialog.by-hand")
    phone.get_by_role("button", name="Play the computer").first.tap()
    expect(dialog).to_be_visible()
    screenshot(phone, "dialog-by-hand", full_page=False)
    dialog.get_by_role("button", name="Close").tap()
    expect(dialog).to_be_hidden()
    phone.get_by_role("button", name="Play the computer").first.tap()
    phone.evaluate("dispatchEvent(new Event('pagehide'))")
    expect(dialog).to_be_hidden()


def test_a_board_that_cannot_load_or_draw_says_so(devices, server):
    devices.allow("SyntaxError|planted")
    code = started([server.guest("Ana"), server.guest("Ben")])
    tv = devices.tv()
    for script in ("not a script", "export const createBoard = () => ({ render: () => planted })"):
        tv.route(
            "**/board.js",
            lambda route, _, s=script: route.fulfill(body=s, content_type="text/javascript"),
        )
        tv.goto(f"/t/{code}/tv/")
        expect(tv.get_by_text("The board could not be shown.")).to_be_visible()
        expect(tv.locator("#status")).to_contain_text("Ana's turn")
