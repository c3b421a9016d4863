from playwright.sync_api import expect

from tests.support.browser import (
    call_api,
    check_page,
    check_small_phones,
    table_code,
    wait_for_table,
)
from tests.support.players import DICE


def test_a_clock_of_days_is_told_in_words_and_your_turn_comes_first(devices, server):
    phone, rival = devices.phone(), server.guest("Rex")
    phone.goto(f"/new/{DICE}/")
    phone.get_by_label("Your name").fill("Ana")
    phone.get_by_label("Clock").select_option(label="3 days a move")
    with phone.expect_navigation():
        phone.get_by_label("Your name").press("Enter")

    def start(code, first_seat):
        rival.do(code, "join")
        call_api(phone, f"tables/{code}/start/", {"first_seat": first_seat})
        return code

    def another(turn_seconds, first_seat):
        table = call_api(phone, "tables/", {"game": DICE, "turn_seconds": turn_seconds})
        return start(table["code"], first_seat)

    in_days = start(table_code(phone), 0)
    expect(phone.get_by_role("timer")).to_have_text("2 days left")
    wait_for_table(phone)
    check_small_phones(phone, "clock-of-days", on_screen="[data-key=roll]")

    in_an_hour, unclocked, theirs = another(3600, 0), another(None, 0), another(86_400, 1)
    phone.goto("/")
    rows = phone.locator("#my-tables .table-row")
    expect(rows).to_contain_text(
        ["Your turn! 59 minutes left", "Your turn! 2 days left", "Your turn!", "23 hours left"]
    )
    listed = rows.evaluate_all("(rows) => rows.map((row) => row.dataset.key)")
    assert listed == [in_an_hour, in_days, unclocked, theirs]
    check_small_phones(phone, "your-turn-first", on_screen="#my-tables li:first-child")
    check_page(phone, "your-turn-first")
