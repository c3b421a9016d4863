"""What goes wrong on a night, and what the host does about it from the console."""

from playwright.sync_api import expect

from tests.support.browser import check_page, check_tv, screenshot
from tests.support.night_pages import (
    arrives_at_a_table,
    check_in,
    confirm,
    open_player,
    sign_in_as_helper,
    tap,
)
from tests.support.nights import Evening


def test_a_dead_phone_an_absence_a_removal_and_a_final(devices, server, helper):
    devices.allow("status of 409")
    night = Evening(helper, server.guest, name="Mishap Monday " + "W" * 40).arrive("Bo", "Cy", "Di")
    host, ana = devices.phone(), devices.phone()
    ana.goto("/")
    expect(ana.locator(f"a[href='/n/{night.code}/']")).to_have_text("Check in")
    check_page(ana, "night-lobby")
    check_in(ana, night.code, "Ana")
    sign_in_as_helper(host, f"/n/{night.code}/console/")

    tap(host, "Look at the seating first")
    tap(host, "Shuffle")
    expect(host.locator("#log li", has_text="Drafted round 1")).to_have_count(2)
    tap(host, "Discard")
    tap(host, "Seat and start")
    first = arrives_at_a_table(ana)

    # Having seen her table, Ana can look at the night without being sent back.
    ana.get_by_role("link", name="Mishap Monday").click()
    expect(ana.get_by_role("link", name="Go to my table")).to_be_visible()
    open_player(host, "Bo")
    host.get_by_label("Play this seat on the phone of").select_option(label="Me (this phone)")
    tap(host, "Move seat")
    expect(host.locator("#notices a")).to_have_attribute("href", f"/t/{first}/")
    open_player(host, "Di")
    confirm(host, "Remove")
    open_player(host, "Ana")
    tap(host, "Let a bot finish")
    expect(host.get_by_role("dialog")).to_have_count(0)

    # A dialog that another host has overtaken says why it cannot act.
    open_player(host, "Cy")
    night.act("rounds/1/end")
    tap(host, "Let a bot finish")
    expect(host.get_by_role("dialog")).to_contain_text("not in a match")
    tap(host, "Close")
    expect(host.locator("#next-who")).to_have_text("2 players are here · 1 is away and sits out")
    expect(ana.locator("#you")).to_contain_text("Still there?")
    check_page(ana, "night-away")
    host.get_by_label("Final table").select_option("3")
    expect(host.locator("#next-warning")).to_contain_text("Leaders who are away: Ana.")
    screenshot(host, "night-console-final-warning")
    tap(ana, "I'm back: seat me")
    expect(host.locator("#next-who")).to_have_text("3 players are here")
    expect(host.locator("#next-warning")).to_be_hidden()

    tap(host, "Seat and start")
    final = arrives_at_a_table(ana, first)
    ana.get_by_role("link", name="Final · table 1").click()
    tap(ana, "I'm going home")
    tap(ana, "Check out")
    expect(ana.locator("#you")).to_contain_text("See you next time!")
    night.finish(final, ["Cy", "Bo"])
    night.act("end")
    tv = devices.tv()
    tv.goto(f"/n/{night.code}/tv/")
    expect(tv.locator(".step bdi")).to_have_text(["Cy", "Bo", "Ana"])
    check_tv(tv, "night-tv-final")
    tap(host, "Reopen the night")
    expect(tv.locator("#tables")).to_contain_text("Final")
    check_tv(tv, "night-tv-reopened")
    night.act("end")
