"""The checks that the other browser tests rely on can fail."""

import asyncio

from playwright.sync_api import expect

from tests.support import browser


def test_the_checks_find_planted_faults(devices):
    phone = devices.phone()
    phone.goto("/rules/")
    assert devices.complaints() == []
    with phone.expect_console_message():
        phone.evaluate(
            """() => {
                const button = document.createElement("button");
                button.setAttribute("style", "color: red");
                const wide = document.createElement("p");
                wide.style.width = "900px";
                wide.textContent = "Wide";
                document.querySelector("main").append(button, wide);
            }"""
        )
    expect(phone.get_by_text("Wide", exact=True)).to_be_visible()
    assert "Content Security Policy" in devices.complaints()[0]
    devices.allow("Content Security Policy")
    assert len(browser.small_targets(phone)) == 1
    assert browser.overflow(phone)[0] > 0
    assert len(browser.cut_off(phone)) == 1
    assert any(found.startswith("button-name") for found in browser.accessibility_violations(phone))


def test_an_idle_browser_leaves_the_thread_free_for_other_tests(chromium, db, django_user_model):
    assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
    assert not django_user_model.objects.exists()
