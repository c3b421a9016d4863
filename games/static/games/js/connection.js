// When to give a socket up, and when to try another. It touches no page: see `socket.js`.

// The server beats every 10 s. A phone that loses Wi-Fi gets no close event, only this silence.
const SILENCE_MS = 14_000;
const CONNECT_MS = 6_000;
const LONGEST_RETRY_MS = 4_000;
const OVER_A_LIMIT_MS = 10_000;
const WHILE_BLOCKED_MS = 15_000;
// One refusal beside a working page may be a server that is just starting.
const REFUSALS_WHEN_BLOCKED = 3;

export const SIGNED_OUT = 4401;
export const OVER_A_LIMIT = 4429;
const NO_SUCH_THING = 4404;

/**
 * A JSON socket that reconnects for ever. `open()` gives a new WebSocket, and `answers()` resolves
 * to whether the server answers plain requests. `onStatus(status, closeCode)` hears "live", "lost",
 * "blocked" when only sockets fail, and "gone" when what it watched no longer exists.
 * A `poll` runs for as long as sockets are blocked. With `wasBlocked`, one refusal is proof enough.
 */
export class Connection {
  #options;
  #socket = null;
  #timer = null;
  #failures = 0;
  #refusals = 0;
  #wasBlocked;
  #opened = false;
  #resting = false;
  #heardAt = 0;
  #closed = false;
  status = "connecting";

  constructor({ open, answers, onMessage, onStatus, poll = null, wasBlocked = false }) {
    this.#options = { open, answers, onMessage, onStatus, poll };
    this.#wasBlocked = wasBlocked;
    this.reconnect();
  }

  /** False if there is no link to send on. */
  send(message) {
    if (!this.#socket || this.#socket.readyState !== this.#socket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  reconnect() {
    if (this.#closed || this.#resting) return;
    this.#drop();
    this.#opened = false;
    this.#socket = this.#options.open();
    this.#socket.onopen = () => {
      this.#opened = true;
      this.#wasBlocked = false;
      this.#refusals = 0;
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.giveUp(code);
    this.#after(CONNECT_MS, () => this.giveUp());
  }

  /** Timers stop while a phone sleeps, so call this whenever it wakes. */
  wake() {
    this.#resting = false;
    if (this.status === "blocked") this.#poll();
    if (this.status !== "live" || Date.now() - this.#heardAt > SILENCE_MS) this.reconnect();
  }

  /** Lets go of the link until `wake`, and reports nothing. */
  rest() {
    if (this.#closed) return;
    this.#resting = true;
    this.status = "resting";
    this.#drop();
    this.#options.poll?.stop();
  }

  /** Treats the link as dead and tries a new one shortly. */
  giveUp(code) {
    if (this.#closed || this.#resting) return;
    this.#drop();
    if (code === NO_SUCH_THING) {
      this.close();
      this.#report("gone", code);
      return;
    }
    const refused = !this.#opened;
    const blocked = refused && this.status === "blocked";
    const usual = Math.min(250 * 2 ** this.#failures++, LONGEST_RETRY_MS);
    const pause = code === OVER_A_LIMIT ? OVER_A_LIMIT_MS : blocked ? WHILE_BLOCKED_MS : usual;
    // Jitter keeps a whole shop from coming back in the same instant.
    this.#after(pause * (0.6 + Math.random() * 0.4), () => this.reconnect());
    if (!blocked) this.#report("lost", code);
    if (refused) this.#findCause();
  }

  close() {
    this.#closed = true;
    this.status = "closed";
    this.#drop();
    this.#options.poll?.stop();
  }

  async #findCause() {
    const answers = await this.#options.answers();
    if (this.#opened || this.#closed || this.#resting) return;
    this.#refusals = answers ? this.#refusals + 1 : 0;
    this.#wasBlocked ||= this.#refusals >= REFUSALS_WHEN_BLOCKED;
    const status = answers && this.#wasBlocked ? "blocked" : "lost";
    if (status !== this.status) this.#report(status);
  }

  #poll() {
    this.#options.poll?.start(({ status }) => {
      if (status === 401) this.#report("lost", SIGNED_OUT);
      else if (status === 404) this.giveUp(NO_SUCH_THING);
      // Trying a socket also finds out whether the server is there at all.
      else if (status !== 429) this.reconnect();
    });
  }

  #receive(message) {
    this.#failures = 0;
    this.#heardAt = Date.now();
    this.#after(SILENCE_MS, () => this.giveUp());
    if (this.status !== "live") this.#report("live");
    this.#options.onMessage(message);
  }

  #report(status, code) {
    this.status = status;
    this.#options.onStatus(status, code);
    if (status === "blocked") this.#poll();
    else this.#options.poll?.stop();
  }

  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
