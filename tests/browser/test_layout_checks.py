"""The checks for small phones can fail."""

from tests.support.browser import covered, cut_names, off_screen

PAGE = """
<p>Read me</p>
<p><button>Below</button></p>
<p><bdi style="display: block; width: 9em; overflow: hidden">Maximilian Fox</bdi></p>
<h2 style="margin-top: 2000px">Far</h2>
"""
PLANT = """() => {
    document.body.insertAdjacentHTML(
        "beforeend", '<button style="position: fixed; inset: 0; height: 75px">Over</button>'
    );
    document.querySelector("bdi").style.cssText += "width: 4em; white-space: nowrap";
}"""


def test_they_find_planted_faults(devices):
    page = devices.laptop()
    page.set_content(PAGE)
    assert [*covered(page), *cut_names(page), *off_screen(page, "button")] == []
    page.evaluate(PLANT)
    assert set(covered(page)) == {'"Over" covers "Read me"', '"Over" covers "Below"'}
    assert len(cut_names(page)) == 1
    assert cut_names(page, letters=4) == []
    assert len(off_screen(page, "h2")) == 1
