// A night's socket, and the way from it to a player's table.

import { get } from "../js/api.js";
import { preference, setPreference } from "../js/prefs.js";
import { LiveSocket, showConnection } from "../js/socket.js";

const POLL_MS = 3000;

/**
 * Calls `onNight(night, live)` now and after every change. `quiet` leaves the banner to others.
 * Where no socket can be opened it asks again and again, and `live` is empty.
 */
export function watchNight(code, onNight, { query = "", quiet = false } = {}) {
  let polled = null;
  let asking = false;
  const socket = new LiveSocket(`/ws/v1/nights/${code}/${query}`, {
    onMessage: (message) => message.type === "night" && onNight(message.night, message.live),
    onStatus(status, closeCode) {
      if (status === "blocked") poll();
      if (!quiet) showConnection(status === "blocked" ? "live" : status, closeCode);
    },
  });

  async function poll() {
    if (socket.status !== "blocked" || asking) return;
    asking = true;
    const night = await get(`nights/${code}/`).catch(() => null);
    asking = false;
    if (!night || socket.status === "live" || JSON.stringify(night) === polled) return;
    polled = JSON.stringify(night);
    onNight(night, []);
  }

  setInterval(poll, POLL_MS);
  return socket;
}

export const myTable = (night) => night.tables.find(({ code }) => code === night.your_table);

/**
 * Goes to the player's match, unless they have been there and came away to look at something.
 * Says whether they have just arrived, `here` being the table on screen.
 */
export function goToTable(night, here) {
  const table = myTable(night);
  const visit = `${night.you?.player}@${table?.code}`;
  if (table?.status !== "playing" || preference("night-table") === visit) return false;
  if (table.code === here) setPreference("night-table", visit);
  else location.assign(`/t/${table.code}/`);
  return table.code === here;
}
