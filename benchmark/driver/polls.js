// Spectators who follow a table by long polls, each on a connection of its own.
import { Agent } from "node:http";
import { call } from "./table.js";

const agent = new Agent({ keepAlive: true });

/** Asks again after every answer. Resolves with the time at which it is told of `lastVersion`. */
export async function follow(table, lastVersion = Number.POSITIVE_INFINITY) {
  let version = table.turn.version;
  while (version < lastVersion) {
    const url = `${table.route(0, "api")}?after=${version}&wait=25`;
    version = (await call("GET", url, undefined, undefined, agent)).version;
  }
  return performance.now();
}
