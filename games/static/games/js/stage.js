// Runs a game's board: shows updates one after another, and hurries when they pile up.

import { isGameEvent } from "./narrator.js";
import { play } from "./sound.js";

const SKIP_WHEN_BEHIND = 4;
const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const loadBoard = (url) => import(url);

export class Stage {
  #board;
  #hooks;
  #queue = [];
  #running = null;
  #skipping = false;
  #wakers = new Set();
  /** The table that is on screen. */
  table = null;

  /** `onEvent(event, table)` follows each event's animation, and `onShown(table)` each render. */
  constructor(root, module, { mode, send = () => {}, onEvent = () => {}, onShown = () => {} }) {
    root.classList.add("board", `board-${mode}`);
    this.#hooks = { onEvent, onShown };
    this.#board = module.createBoard(root, {
      mode,
      send,
      wait: (milliseconds) => this.#wait(milliseconds),
      sound: (name) => !this.#hurried && play(name),
      get motion() {
        return !calm.matches;
      },
    });
  }

  get busy() {
    return this.#running !== null;
  }

  get #hurried() {
    return this.#skipping || document.hidden || this.#queue.length >= SKIP_WHEN_BEHIND;
  }

  /** Animates the events once all before them are shown, then draws the table. */
  push(table, events = []) {
    this.#queue.push({ table, events });
    if (this.#hurried) for (const wake of this.#wakers) wake();
    this.#running ??= Promise.resolve().then(() => this.#drain());
    return this.#running;
  }

  /** Cuts short whatever is being shown and draws this table. */
  jump(table, events = []) {
    this.#skipping = true;
    return this.push(table, events);
  }

  showHint(hint) {
    this.#board.showHint?.(hint);
  }

  async #drain() {
    while (this.#queue.length) {
      const { table, events } = this.#queue.shift();
      const step = { before: this.table, after: table, events };
      // A new match has no earlier picture to animate from.
      const continues = this.table?.status === "playing" && this.table.match_id === table.match_id;
      for (const event of events) {
        if (continues && isGameEvent(event) && !this.#hurried) {
          await guarded(() => this.#board.animate?.(event, step));
        }
        guarded(() => this.#hooks.onEvent(event, table));
      }
      this.table = table;
      if (Object.keys(table.view).length) guarded(() => this.#board.render(table));
      if (!this.#queue.length) {
        this.#running = null;
        this.#skipping = false;
        guarded(() => this.#hooks.onShown(table));
        return;
      }
      guarded(() => this.#hooks.onShown(table));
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
      setTimeout(wake, milliseconds / Math.max(1, this.#queue.length));
    });
  }
}

// A slip in a board is reported, but must not stop the match.
async function guarded(action) {
  try {
    await action();
  } catch (error) {
    console.error(error);
  }
}
