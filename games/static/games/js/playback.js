// Shows updates one after another, and hurries when they pile up. It touches no page.

import { isGameEvent } from "./narrator.js";

const MOST_WAITING = 4;

export const hasView = (table) => Object.keys(table.view).length > 0;

export class Playback {
  #board;
  #hooks;
  #queue = [];
  #running = null;
  #current = null;
  #wakers = new Set();
  /** The table that is on screen. */
  table = null;

  /**
   * `createBoard({wait, hurried})` gives the board. `onEvent(event, table)` follows each event's
   * animation, and `onShown(table)` each render. `hidden()` says that nobody is looking.
   */
  constructor(createBoard, { onEvent, onShown, onSlip, hidden, later }) {
    this.#hooks = { onEvent, onShown, onSlip, hidden, later };
    this.#board = createBoard({
      wait: (milliseconds) => this.#wait(milliseconds),
      hurried: () => this.#hurried,
    });
  }

  get busy() {
    return this.#running !== null;
  }

  get #hurried() {
    return this.#current?.skip || this.#hooks.hidden();
  }

  /** Animates the events once all before them are shown, then draws the table. */
  push(table, events = []) {
    if (this.#queue.length >= MOST_WAITING || this.#hooks.hidden()) this.#skipAll();
    this.#queue.push({ table, events, skip: false });
    this.#running ??= Promise.resolve().then(() => this.#drain());
    return this.#running;
  }

  /** Cuts short whatever is being shown and draws this table. */
  jump(table) {
    this.#skipAll();
    return this.push(table);
  }

  showHint(hint) {
    this.#board.showHint?.(hint);
  }

  #skipAll() {
    for (const update of [this.#current, ...this.#queue]) if (update) update.skip = true;
    for (const wake of this.#wakers) wake();
  }

  async #drain() {
    while (this.#queue.length) {
      this.#current = this.#queue.shift();
      const { table, events } = this.#current;
      const step = { before: this.table, after: table, events };
      // A new match has no earlier picture to animate from.
      const continues = this.table?.status === "playing" && this.table.match_id === table.match_id;
      for (const event of events) {
        if (continues && hasView(table) && isGameEvent(event) && !this.#hurried) {
          await this.#guarded(() => this.#board.animate?.(event, step));
        }
        this.#guarded(() => this.#hooks.onEvent(event, table));
      }
      this.#current = null;
      this.table = table;
      if (this.#queue[0]?.skip) continue;
      if (hasView(table)) this.#guarded(() => this.#board.render(table));
      const last = !this.#queue.length;
      if (last) this.#running = null;
      this.#guarded(() => this.#hooks.onShown(table));
      if (last) return;
    }
  }

  #wait(milliseconds) {
    if (this.#hurried) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = () => {
        this.#wakers.delete(wake);
        resolve();
      };
      this.#wakers.add(wake);
      this.#hooks.later(wake, milliseconds / Math.max(1, this.#queue.length));
    });
  }

  // A slip in a board is reported, but must not stop the match.
  async #guarded(action) {
    try {
      await action();
    } catch (error) {
      this.#hooks.onSlip(error);
    }
  }
}
