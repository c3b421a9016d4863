// The load: takes one JSON command a line on standard input, and answers each with one line.
import { createInterface } from "node:readline";
import { PeerTable } from "./boardgameio.js";
import { GameNightTable, newGuest } from "./gamenight.js";
import { call } from "./table.js";

const AT_ONCE = 8;
const tables = [];
const retired = [];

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
