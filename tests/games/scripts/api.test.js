import assert from "node:assert/strict";
import { test } from "node:test";
import { post } from "../../../games/static/games/js/api.js";
import { timeLeft } from "../../../games/static/games/js/clock.js";
import { ordinal } from "../../../games/static/games/js/i18n.js";
import { settle } from "./support.js";

globalThis.document = { cookie: "csrftoken=token", documentElement: { lang: "en" } };

test("a double tap is one call, and a later or different tap is another", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  let count = 0;
  t.mock.method(globalThis, "fetch", async () => Response.json(++count));
  const add = (name) => post("companions/", { name });
  assert.deepEqual([await add("Bo"), await add("Bo"), await add("Cy")], [1, 1, 2]);
  t.mock.timers.tick(400);
  await settle();
  assert.equal(await add("Cy"), 3);
});

/** Answers each POST with the next of `statuses`, where 0 is silence. Gives the keys it saw. */
function server(t, ...statuses) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const keys = [];
  t.mock.method(globalThis, "fetch", async (_url, { headers }) => {
    keys.push(headers["Idempotency-Key"]);
    const status = statuses.shift();
    if (!status) throw new TypeError();
    return Response.json(status === 409 ? { code: "in_progress" } : "done", { status });
  });
  return keys;
}

async function outcome(t, path) {
  const answer = post(path).catch((problem) => problem.status);
  for (let count = 0; count < 6; count++) {
    await settle();
    t.mock.timers.tick(4000);
  }
  return answer;
}

test("a call in doubt goes again with its key, and the next act has another", async (t) => {
  const keys = server(t, 0, 502, 409, 200, 200);
  assert.deepEqual([await outcome(t, "bots/"), await outcome(t, "bots/")], ["done", "done"]);
  assert.ok(keys[0]);
  assert.deepEqual(keys.slice(0, 4), Array(4).fill(keys[0]));
  assert.notEqual(keys[4], keys[0]);
});

test("a refusal is not repeated, and can be tried again at once as a new act", async (t) => {
  const keys = server(t, 403, 200);
  await assert.rejects(post("start/"), { status: 403 });
  await settle();
  assert.equal(await post("start/"), "done");
  assert.equal(new Set(keys).size, 2);
});

test("whoever tries a call again that was given up in doubt repeats its key", async (t) => {
  const keys = server(t, 0, 0, 0, 0, 0, 200);
  assert.deepEqual([await outcome(t, "rematch/"), await outcome(t, "rematch/")], [0, "done"]);
  assert.deepEqual(keys, Array(6).fill(keys[0]));
});

test("time left is never overstated", () => {
  const said = [259_199, 172_799, 7200, 7199, 60, 59, -5].map(timeLeft);
  assert.deepEqual(said.slice(0, 3), ["2 days left", "47 hours left", "2 hours left"]);
  assert.deepEqual(said.slice(3, 5), ["119 minutes left", "1 minute left"]);
  assert.deepEqual(said.slice(5), Array(2).fill("Less than a minute left"));
});

test("places are counted in English", () => {
  assert.equal([1, 2, 3, 4, 11, 12, 21].map(ordinal).join(" "), "1st 2nd 3rd 4th 11th 12th 21st");
});
