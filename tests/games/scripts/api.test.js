import assert from "node:assert/strict";
import { test } from "node:test";
import { post } from "../../../games/static/games/js/api.js";
import { ordinal } from "../../../games/static/games/js/i18n.js";
import { settle } from "./support.js";

globalThis.document = { cookie: "csrftoken=token" };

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

test("a call that failed can be made again at once", async (t) => {
  const fetch = t.mock.method(globalThis, "fetch", () => Promise.reject(new TypeError()));
  await assert.rejects(post("rematch/"), { code: "offline" });
  await settle();
  fetch.mock.mockImplementation(async () => Response.json("done"));
  assert.equal(await post("rematch/"), "done");
});

test("places are counted in English", () => {
  assert.equal([1, 2, 3, 4, 11, 12, 21].map(ordinal).join(" "), "1st 2nd 3rd 4th 11th 12th 21st");
});
