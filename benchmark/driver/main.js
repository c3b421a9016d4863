// The load: takes one JSON command a line on standard input, and answers each with one line.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { PeerTable } from "./boardgameio.js";
import { GameNightTable, newGuest } from "./gamenight.js";
import { follow } from "./polls.js";
import { call } from "./table.js";

const AT_ONCE = 8;
const tables = [];
const retired = [];
const polled = { table: null, answers: [] };
let staggered = 0;

async function times(count, work, atOnce = AT_ONCE) {
  let next = 0;
  const worker = async () => {
    while (next < count) await work(next++);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
}

function newRun({ seconds, moves = -1, pause = 0, stopAt = 2, rest = false, waitForAll = false }) {
  const started = performance.now();
  const until = started + seconds * 1000;
  const latencies = [];
  const run = { until, moves, pause, stopAt, rest, waitForAll, matches: 0 };
  run.record = (latency) => latencies.push(latency);
  run.summary = () => {
    const sorted = Float64Array.from(latencies).sort();
    const at = (share) => sorted[Math.floor(share * (sorted.length - 1))];
    const elapsed = (performance.now() - started) / 1000;
    return {
      count: sorted.length,
      seconds: elapsed,
      p50: at(0.5),
      p99: at(0.99),
      matches: run.matches,
    };
  };
  return run;
}

const commands = {
  /** Opens tables until there are `count`. */
  async open({ count, peer, ...settings }) {
    await times(count - tables.length, async () => {
      tables.push(await (peer ? new PeerTable() : new GameNightTable()).open(settings));
    });
  },

  async play(settings) {
    const run = newRun(settings);
    await Promise.all(tables.map((table) => table.play(run)));
    return run.summary();
  },

  /** Takes the tables that are new to points spread evenly over the next `moves`. */
  async stagger({ moves }) {
    const fresh = tables.slice(staggered);
    staggered = tables.length;
    const runFor = (n) =>
      newRun({ seconds: 600, moves: Math.ceil((moves * (n + 1)) / fresh.length) });
    await Promise.all(fresh.map((table, n) => table.play(runFor(n))));
  },

  /** `atPlay` of them follow the open tables, and the rest one table where nobody moves. */
  async poll({ count, atPlay, ...settings }) {
    const table = await new GameNightTable().open(settings);
    polled.table = table;
    for (let n = 0; n < count; n++) {
      if (n < atPlay) follow(tables[n % tables.length]);
      else polled.answers.push(follow(table, table.turn.version + 1));
      // The answer to this shows that the server has taken in those before it.
      if (n % 50 === 49) await call("GET", table.route(0, "api"));
    }
    await sleep(500);
  },

  async wakePolls() {
    const sentAt = performance.now();
    await polled.table.play(newRun({ seconds: 60, moves: 1 }));
    retired.push(polled.table);
    return { ms: Math.max(...(await Promise.all(polled.answers))) - sentAt };
  },

  async spectate({ count }) {
    await times(count, () => tables[0].watch());
  },

  /** Signed-in sockets at tables where nobody moves. */
  async idle({ count, perTable, ...settings }) {
    await times(count / perTable, async () => {
      const table = await new GameNightTable().open(settings);
      const token = await newGuest(settings.urls[0]);
      while (table.readers < perTable) await table.watch(token);
    });
  },

  /** Tables open with new guests, play for a while, and are left. */
  async churn({ seconds, atOnce, moves, ...settings }) {
    const run = newRun({ seconds, moves });
    const worker = async () => {
      while (performance.now() < run.until) {
        const table = await new GameNightTable().open(settings);
        await table.play(run);
        await table.close();
        retired.push({ id: table.id, acknowledged: table.acknowledged });
      }
    };
    await times(atOnce, worker, atOnce);
    return { ...run.summary(), tables: retired.length };
  },

  async get({ url, seconds }) {
    const run = newRun({ seconds });
    await times(AT_ONCE, async () => {
      while (performance.now() < run.until) {
        const sentAt = performance.now();
        await call("GET", url);
        run.record(performance.now() - sentAt);
      }
    });
    return run.summary();
  },

  /** How many moves were acknowledged, by table code or, for the peer, by match. */
  acknowledged() {
    const counts = [...tables, ...retired].map((t) => t.matches ?? { [t.id]: t.acknowledged });
    return Object.assign({}, ...counts);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { command, ...settings } = JSON.parse(line);
  console.log(JSON.stringify((await commands[command](settings)) ?? {}));
}
process.exit(0);
