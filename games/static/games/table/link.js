// One table's socket: keeps the newest snapshot, notices gaps, and sees each move through.

import { post } from "../js/api.js";
import { gettext } from "../js/i18n.js";
import { toast } from "../js/notify.js";
import { LiveSocket, showConnection } from "../js/socket.js";

const ANSWER_MS = 4000;
const GRACE_MS = 1500;
const SIGNED_OUT = 4401;

// `crypto.randomUUID` needs a secure context, which the shop's Wi-Fi is not.
const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

export class TableLink {
  #code;
  #socket;
  #listener;
  #answerTimer = null;
  /** The newest snapshot, which may be ahead of what is on screen. */
  table = null;
  /** The move that has been sent and not yet answered. */
  pending = null;
  spectators = 0;

  /**
   * The listener has `onTable(table, events)`, where events is null if some may have been missed,
   * `onTalk(message)`, and `onChange({seatsChanged})` for presence and refused moves.
   */
  constructor(code, listener, { spectate = false } = {}) {
    this.#code = code;
    this.#listener = listener;
    this.#socket = new LiveSocket(`/ws/v1/tables/${code}/${spectate ? "?spectate=1" : ""}`, {
      onMessage: (message) => this.#receive(message),
      onStatus: (status, closeCode) => {
        if (closeCode === SIGNED_OUT) location.reload();
        else showConnection(status, closeCode);
      },
    });
  }

  move(version, move) {
    this.pending = { type: "move", version, move, key: newKey() };
    if (!this.#sendPending())
      toast(gettext("Your move will be sent when you are back online."), "warn");
  }

  talk(message) {
    if (!this.#socket.send(message)) toast(gettext("You are offline just now."), "warn");
  }

  /** Calls one of the table's routes, and resolves to whether that worked. */
  async act(route, body) {
    try {
      this.#expect((await post(`tables/${this.#code}/${route}/`, body)).version);
      return true;
    } catch (problem) {
      toast(Object.values(problem.errors ?? {})[0]?.[0] ?? problem.message, "bad");
      return false;
    }
  }

  #receive(message) {
    if (message.type === "snapshot") this.#accept(message.table, null);
    else if (message.type === "update" && message.table.version > this.table.version) {
      const follows = (message.events[0] ?? message.table).version === this.table.version + 1;
      this.#accept(message.table, follows ? message.events : null);
    } else if (message.type === "heartbeat") this.#expect(message.version);
    else if (message.type === "presence") this.#notePresence(message);
    else if (message.type === "reaction" || message.type === "chat") this.#listener.onTalk(message);
    else if (message.type === "error") {
      this.#settle();
      toast(message.detail, "bad");
      this.#listener.onChange();
    }
  }

  #notePresence({ seats, spectators }) {
    const changed = this.table.seats.filter(
      ({ seat, present }) => present !== seats.includes(seat),
    );
    for (const seat of changed) seat.present = !seat.present;
    this.spectators = spectators;
    this.#listener.onChange({ seatsChanged: changed.length > 0 });
  }

  #accept(table, events) {
    this.table = table;
    if (this.pending?.version !== table.version) this.#settle();
    // The key makes it safe to send again a move that may have arrived.
    else this.#sendPending();
    this.#listener.onTable(table, events);
  }

  #sendPending() {
    clearTimeout(this.#answerTimer);
    const sent = this.#socket.send(this.pending);
    if (sent) this.#answerTimer = setTimeout(() => this.#socket.giveUp(), ANSWER_MS);
    return sent;
  }

  #settle() {
    clearTimeout(this.#answerTimer);
    this.pending = null;
  }

  /** The server has this version. If its update does not come, a new socket brings a snapshot. */
  #expect(version) {
    if (version <= this.table?.version) return;
    setTimeout(() => version > this.table?.version && this.#socket.reconnect(), GRACE_MS);
  }
}
