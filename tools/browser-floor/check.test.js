// The check finds planted faults, and passes the ways of providing for older browsers.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { checkScripts } from "./scripts.js";
import { checkStyles } from "./styles.js";

const passing = (check, sources) => sources.filter((text) => check([["x", text]]).next().done);

test("scripts that are too new fail", () => {
  const planted = [
    "await start();",
    "structuredClone(view);",
    "const last = (chain) => chain.at(-1);",
    "chain.findLastIndex(same);",
    "list.toSorted();",
    "Object.hasOwn(view, 'bus');",
    "node.replaceChildren();",
    "dialog.showModal();",
    "node.inert = true;",
    "crypto.randomUUID();",
    "AbortSignal.timeout(5);",
    "new BroadcastChannel('tabs');",
    "navigator.wakeLock.request();",
    "class A { static {} }",
    "/(?<=a)b/.test(text);",
    "/[a--b]/v.test(text);",
  ];
  assert.deepEqual(passing(checkScripts, planted), []);
});

test("scripts that are old enough, or look first, pass", () => {
  const fine = [
    "async function start() { await load(); }",
    "class A { #b = 1; #c() { this.d ??= text.replaceAll('a', 'b'); } }",
    "CSS.escape(new Intl.ListFormat().format(names));",
    "navigator.wakeLock?.request();",
    "if ('share' in navigator) navigator.share({});",
    "if (navigator.wakeLock) navigator.wakeLock.request();",
    "const step = { at: 3 }; show(step.at);",
    "Element.prototype.replaceChildren ??= mine; node.replaceChildren();",
  ];
  assert.deepEqual(passing(checkScripts, fine), fine);
});

test("styles that are too new fail", () => {
  const planted = [
    "a { & b { color: red } }",
    "a { b { color: red } }",
    "a { .b { color: red } }",
    "a { @media print { color: red } }",
    "a:has(b) { color: red }",
    ":is(a, b) { color: red }",
    "a:not(.b, .c) { color: red }",
    "a:hover, a:focus-visible { color: red }",
    "@container (min-width: 3em) { a { color: red } }",
    "@media (width > 3em) { a { color: red } }",
    "a { color: color-mix(in srgb, red, blue) }",
    "a { height: 100dvh }",
    "a { --size: min(3em, 5cqw) }",
    "a { rotate: 3deg }",
    "a { padding-inline: 0 }",
    "a { overflow: clip }",
    "a { user-select: none }",
  ];
  assert.deepEqual(passing(checkStyles, planted), []);
});

test("styles with a fallback pass", () => {
  const fine = [
    "a { height: 100vh; height: 100dvh }",
    "@supports (aspect-ratio: 1) { a { aspect-ratio: 1 } }",
    "a { -webkit-user-select: none; user-select: none }",
    "a:focus-visible { outline: 1px solid }",
    "@media print { a:not(.b) { display: flex; gap: min(1em, 2vw) } }",
  ];
  assert.deepEqual(passing(checkStyles, fine), fine);
});

test("the command names the place and the browser, and fails", (context) => {
  const folder = mkdtempSync(join(tmpdir(), "floor-"));
  context.after(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "static"));
  writeFileSync(join(folder, "static", "page.js"), "start();\nlist.at(-1);");
  const run = spawnSync(process.execPath, ["tools/browser-floor/check.js", folder]);
  assert.equal(run.status, 1);
  assert.match(String(run.stdout), /page\.js:2: at is not in chrome 85/);
});
