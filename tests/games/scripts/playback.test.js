import assert from "node:assert/strict";
import { test } from "node:test";
import { Playback } from "../../../games/static/games/js/playback.js";

/** Plays a list of updates, each a list of events' names or null for a gap. Says what happened. */
async function rehearse(script, { hidden = false, match = "M" } = {}) {
  const told = [];
  const createBoard = ({ wait }) => ({
    render: (table) => told.push(`draw ${table.view.n}`),
    async animate({ name }) {
      told.push(`show ${name}`);
      if (name === "broken") throw new Error("planted");
      await wait(name === "endless" ? Number.POSITIVE_INFINITY : 1);
    },
  });
  const playback = new Playback(createBoard, {
    onEvent: ({ name }) => told.push(`log ${name}`),
    onShown() {},
    onSlip: ({ message }) => told.push(`slip ${message}`),
    hidden: () => hidden,
    later: (action, delay) => Number.isFinite(delay) && setImmediate(action),
  });
  const table = (n, match_id = match) => ({ status: "playing", match_id, view: { n } });
  await playback.jump(table(0, "M"));
  let done;
  for (const [index, names] of script.entries()) {
    const events = names?.map((name) => ({ type: name === "paused" ? name : "x", name }));
    done = events ? playback.push(table(index + 1), events) : playback.jump(table(index + 1));
    await null;
  }
  await done;
  assert.equal(playback.busy, false);
  return told.slice(1).join(", ");
}

test("updates are shown in order", async () => {
  assert.equal(
    await rehearse([["a", "b"], ["c"]]),
    "show a, log a, show b, log b, draw 1, show c, log c, draw 2",
  );
});

test("a page that is far behind skips ahead, and still logs everything", async () => {
  assert.equal(
    await rehearse([["endless"], ["b"], ["c"], ["d"], ["e"], ["f"]]),
    "show endless, log endless, log b, log c, log d, log e, draw 5, show f, log f, draw 6",
  );
});

test("a gap cuts short what is being shown", async () => {
  assert.equal(
    await rehearse([["endless", "b"], null]),
    "show endless, log endless, log b, draw 1, draw 2",
  );
});

test("a hidden tab, a new match and the table's own events are not animated", async () => {
  assert.equal(await rehearse([["a"]], { hidden: true }), "log a, draw 1");
  assert.equal(await rehearse([["a"]], { match: "N" }), "log a, draw 1");
  assert.equal(await rehearse([["paused"]]), "log paused, draw 1");
});

test("a slip in a board does not stop the match", async () => {
  assert.equal(
    await rehearse([["broken"], ["b"]]),
    "show broken, slip planted, log broken, draw 1, show b, log b, draw 2",
  );
});
