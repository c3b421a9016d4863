"""The order in which a board is told things."""

import pytest

REHEARSAL = """async (script) => {
    const { Stage } = await import("/static/games/js/stage.js");
    const told = [];
    const createBoard = (root, shell) => ({
        render: (table) => told.push(`draw ${table.view.n}`),
        async animate(event) {
            told.push(`show ${event.name}`);
            if (event.name === "broken") throw new Error("A planted slip");
            await shell.wait(event.name === "endless" ? 1e9 : 1);
        },
    });
    const stage = new Stage(document.createElement("div"), { createBoard }, {
        mode: "play",
        onEvent: (event) => told.push(`log ${event.name}`),
    });
    const table = (n) => ({ status: "playing", view: { n } });
    await stage.jump(table(0));
    let done;
    for (const [index, names] of script.entries()) {
        const next = table(index + 1);
        const events = names?.map((name) => ({ type: "x", name }));
        done = events ? stage.push(next, events) : stage.jump(next);
        await null;
    }
    await done;
    return told.slice(1).join(", ");
}"""


@pytest.fixture
def rehearse(devices):
    page = devices.phone()
    page.goto("/rules/")
    return lambda *script: page.evaluate(REHEARSAL, script)


def test_updates_are_shown_in_order_and_skipped_only_when_far_behind(rehearse):
    assert rehearse(["a", "b"], ["c"]) == (
        "show a, log a, show b, log b, draw 1, show c, log c, draw 2"
    )
    assert rehearse(["endless"], ["b"], ["c"], ["d"], ["e"], ["f"]) == (
        "show endless, log endless, log b, log c, log d, log e, draw 5, show f, log f, draw 6"
    )
    assert rehearse(["endless", "b"], None) == "show endless, log endless, log b, draw 1, draw 2"


def test_a_slip_in_a_board_does_not_stop_the_match(devices, rehearse):
    assert rehearse(["broken"], ["b"]) == "show broken, log broken, draw 1, show b, log b, draw 2"
    assert "A planted slip" in devices.complaints()[0]
    devices.allow("A planted slip")
