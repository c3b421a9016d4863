import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../../../games/static/games/js/connection.js";
import { TableFeed } from "../../../games/static/games/table/feed.js";
import { network, settle } from "./support.js";

const ROLL = { type: "roll" };
const STALE = { type: "error", code: "stale_version", detail: "The table has moved on." };

const table = (version, brains = 0) => ({
  version,
  match_id: "M",
  to_act: 0,
  view: { brains },
  you: { seats: [0] },
  seats: [{ seat: 0, present: true }],
});
const snapshot = (...state) => ({ type: "snapshot", table: table(...state) });
const update = (type, version, brains) => ({
  type: "update",
  table: table(version, brains),
  events: [{ type, version }],
});

function linked(t, api = {}) {
  const net = network(t);
  const told = [];
  const shown = [];
  const listener = {
    onTable: ({ version }, events) => shown.push([version, events?.map(({ type }) => type)]),
    tell: (text) => told.push(text),
    onChange() {},
    onStatus() {},
  };
  const connect = (handlers) => new Connection({ ...net.options, ...handlers });
  return { net, told, shown, link: new TableFeed("CODE", listener, { connect, api }) };
}

/** A player who has just sent a move at version 5. */
function moved(t) {
  const scene = linked(t);
  scene.net.socket.say(snapshot(5));
  scene.link.move(5, ROLL);
  return { ...scene, sent: scene.net.socket.sent[0] };
}

function reconnect(net, message) {
  net.socket.drop();
  net.pass(250);
  net.socket.say(message);
}

test("events are passed on only when none was missed, and old updates not at all", (t) => {
  const { net, shown } = linked(t);
  for (const message of [snapshot(5), update("a", 6), update("b", 6), update("c", 9)]) {
    net.socket.say(message);
  }
  assert.deepEqual(shown, [
    [5, undefined],
    [6, ["a"]],
    [9, undefined],
  ]);
});

test("a heartbeat that is ahead brings a new socket, unless the update comes after all", (t) => {
  const { net } = linked(t);
  net.socket.say(snapshot(5));
  net.socket.say({ type: "heartbeat", version: 6 });
  net.socket.say(update("a", 6));
  net.pass(1500);
  assert.equal(net.sockets.length, 1);
  net.socket.say({ type: "heartbeat", version: 7 });
  net.pass(1500);
  assert.equal(net.sockets.length, 2);
});

test("an answered move is done with", (t) => {
  const { net, link, told } = moved(t);
  net.socket.say(update("rolled", 6, 1));
  net.pass(5000);
  assert.deepEqual([link.pending, told, net.sockets.length], [null, [], 1]);
});

test("an unanswered move goes again on a new socket, with the same key", (t) => {
  const { net, sent } = moved(t);
  net.pass(4000);
  net.pass(250);
  net.socket.say(snapshot(5));
  assert.deepEqual([net.sockets.length, net.socket.sent], [2, [sent]]);
});

test("a move made offline is announced and sent later", (t) => {
  const { net, link, told } = linked(t);
  net.socket.say(snapshot(5));
  net.socket.drop();
  link.move(5, ROLL);
  assert.match(told[0], /when you are back online/);
  net.pass(250);
  net.socket.say(snapshot(5));
  assert.deepEqual(net.socket.sent[0].move, ROLL);
});

test("a move that arrived before the link broke is not made twice or complained of", (t) => {
  const { net, link, told, sent } = moved(t);
  reconnect(net, snapshot(6, 1));
  net.socket.say(snapshot(6, 1));
  assert.deepEqual([net.socket.sent, link.pending, told], [[sent], null, []]);
});

test("a move outlives a restart that only reset the clock", (t) => {
  const { net, told, sent } = moved(t);
  reconnect(net, snapshot(6));
  net.socket.say(STALE);
  assert.deepEqual([net.socket.sent, told], [[sent, { ...sent, version: 6 }], []]);
});

test("a move outlives a change that is no part of the game", (t) => {
  const { net, told, sent } = moved(t);
  net.socket.say(update("renamed", 6));
  net.socket.say(STALE);
  assert.deepEqual([net.socket.sent, told], [[sent, { ...sent, version: 6 }], []]);
});

test("a move is never carried into another position, and the player is told", (t) => {
  const { net, link, told, sent } = moved(t);
  reconnect(net, snapshot(8, 2));
  net.socket.say(STALE);
  assert.deepEqual([net.socket.sent, link.pending], [[sent], null]);
  assert.match(told[0], /was not made/);
});

test("where sockets are blocked, plain requests carry the match", async (t) => {
  let now = table(5);
  const posted = [];
  const { net, link, shown } = linked(t, {
    get: async () => now,
    getAll: async () => [{ type: "rolled", version: 6 }],
    async post(path, { move }) {
      posted.push([path, move]);
      now = table(6, 1);
    },
  });
  for (let count = 0; count < 3; count++) {
    net.socket.drop();
    await settle();
    net.pass(1000);
  }
  link.move(5, ROLL);
  await settle();
  assert.deepEqual([posted, link.pending], [[["tables/CODE/moves/", ROLL]], null]);
  assert.deepEqual(shown, [
    [5, undefined],
    [6, ["rolled"]],
  ]);
});
