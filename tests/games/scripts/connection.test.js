import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../../../games/static/games/js/connection.js";
import { network, settle } from "./support.js";

function connected(t, options) {
  const net = network(t);
  const statuses = [];
  const heard = [];
  const connection = new Connection({
    ...net.options,
    ...options,
    onMessage: (message) => heard.push(message),
    onStatus: (status) => statuses.push(status),
  });
  return { net, connection, statuses, heard };
}

test("a link that goes silent is given up and replaced", (t) => {
  const { net, connection, statuses, heard } = connected(t);
  assert.equal(connection.send({}), false);
  const first = net.socket;
  first.say({ type: "heartbeat" });
  net.pass(13_999);
  assert.deepEqual(statuses, ["live"]);
  net.pass(1);
  net.pass(250);
  assert.ok(first.closed);
  net.socket.say({ type: "again" });
  assert.deepEqual(statuses, ["live", "lost", "live"]);
  assert.deepEqual(heard, [{ type: "heartbeat" }, { type: "again" }]);
});

test("pauses grow to four seconds, and start small again after a message", (t) => {
  const { net } = connected(t);
  const pause = (code) => {
    const old = net.socket;
    old.drop(code);
    let waited = 0;
    for (; net.socket === old; waited += 50) net.pass(50);
    return waited;
  };
  t.mock.method(Math, "random", () => 1);
  net.socket.say({});
  assert.deepEqual([1, 2, 3, 4, 5, 6].map(pause), [250, 500, 1000, 2000, 4000, 4000]);
  net.socket.say({});
  assert.equal(pause(), 250);
  assert.equal(pause(4429), 10_000);
});

test("a socket that never opens is not waited for", (t) => {
  const { net } = connected(t);
  net.pass(6000);
  net.pass(250);
  assert.equal(net.sockets.length, 2);
});

test("a phone that wakes reconnects at once, but only if a heartbeat is overdue", (t) => {
  const { net, connection } = connected(t);
  net.socket.say({});
  connection.wake();
  assert.equal(net.sockets.length, 1);
  const later = Date.now() + 60_000;
  t.mock.method(Date, "now", () => later);
  connection.wake();
  assert.equal(net.sockets.length, 2);
});

test("what no longer exists is not asked for again", (t) => {
  const { net, connection, statuses } = connected(t);
  net.socket.drop(4404);
  net.pass(60_000);
  connection.wake();
  assert.deepEqual([statuses, net.sockets.length], [["gone"], 1]);
});

function withPoll(t, options) {
  const poll = {
    running: false,
    start: (fail) => Object.assign(poll, { running: true, fail }),
    stop: () => Object.assign(poll, { running: false }),
  };
  const scene = connected(t, { poll, ...options });
  const after = async (failures) => {
    for (let count = 0; count < failures; count++) {
      const refused = scene.net.socket;
      refused.drop();
      await settle();
      while (scene.net.socket === refused) scene.net.pass(250);
    }
    return [scene.connection.status, poll.running];
  };
  return { ...scene, poll, after };
}

test("polls run only while plain requests work and sockets do not open", async (t) => {
  const { net, poll, after } = withPoll(t);
  net.answers = false;
  assert.deepEqual(await after(5), ["lost", false]);
  net.answers = true;
  assert.deepEqual(await after(2), ["lost", false]);
  assert.deepEqual(await after(1), ["blocked", true]);
  assert.deepEqual(await after(3), ["blocked", true]);
  net.socket.say({});
  assert.equal(poll.running, false);
  // The phone moves to a network that blocks them: the open socket ends, and three are refused.
  assert.deepEqual(await after(3), ["lost", false]);
  assert.deepEqual(await after(1), ["blocked", true]);
});

test("a failed poll finds out that the server is away, and polls resume with it", async (t) => {
  const { net, poll, after, statuses } = withPoll(t, { wasBlocked: true });
  assert.deepEqual(await after(1), ["blocked", true]);
  net.answers = false;
  poll.fail({ status: 0 });
  assert.deepEqual(await after(2), ["lost", false]);
  net.answers = true;
  assert.deepEqual(await after(1), ["blocked", true]);
  poll.fail({ status: 404 });
  assert.deepEqual([statuses.at(-1), poll.running], ["gone", false]);
});

test("a resting link is silent and stays shut until it wakes", async (t) => {
  const { net, connection, poll, after, statuses } = withPoll(t, { wasBlocked: true });
  await after(1);
  const [opened, reported] = [net.sockets.length, statuses.length];
  connection.rest();
  connection.reconnect();
  net.pass(60_000);
  assert.deepEqual([net.sockets.length, statuses.length, poll.running], [opened, reported, false]);
  assert.ok(net.socket.closed);
  connection.wake();
  net.socket.say({});
  assert.equal(connection.status, "live");
});
