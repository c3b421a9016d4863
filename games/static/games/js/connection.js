// When to give a socket up, and when to try another. It touches no page: see `socket.js`.

// The server beats every 10 s. A phone that loses Wi-Fi gets no close event, only this silence.
const SILENCE_MS = 14_000;
const CONNECT_MS = 6_000;
const LONGEST_RETRY_MS = 4_000;
const OVER_A_LIMIT_MS = 10_000;
// One refusal beside a working page may be a server that is just starting.
const REFUSALS_WHEN_BLOCKED = 3;

export const SIGNED_OUT = 4401;
export const OVER_A_LIMIT = 4429;
const NO_SUCH_THING = 4404;

/**
 * A JSON socket that reconnects for ever. `open()` gives a new WebSocket, and `answers()` resolves
 * to whether the server answers plain requests. `onStatus(status, closeCode)` hears "live", "lost",
 * "blocked" when only sockets fail, and "gone" when what it watched no longer exists.
 */
export class Connection {
  #options;
  #socket = null;
  #timer = null;
  #failures = 0;
  #refusals = 0;
  #everOpened = false;
  #heardAt = 0;
  #closed = false;
  status = "connecting";

  constructor({ open, answers, onMessage, onStatus }) {
    this.#options = { open, answers, onMessage, onStatus };
    this.reconnect();
  }

  /** False if there is no link to send on. */
  send(message) {
    if (!this.#socket || this.#socket.readyState !== this.#socket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  reconnect() {
    if (this.#closed) return;
    this.#drop();
    this.#socket = this.#options.open();
    this.#socket.onopen = () => {
      this.#everOpened = true;
    };
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.giveUp(code);
    this.#after(CONNECT_MS, () => this.giveUp());
  }

  /** Timers stop while a phone sleeps, so call this whenever it wakes. */
  wake() {
    if (this.status !== "live" || Date.now() - this.#heardAt > SILENCE_MS) this.reconnect();
  }

  /** Treats the link as dead and tries a new one shortly. */
  giveUp(code) {
    if (this.#closed) return;
    this.#drop();
    if (code === NO_SUCH_THING) {
      this.close();
      this.#report("gone", code);
      return;
    }
    const pause = Math.min(250 * 2 ** this.#failures++, LONGEST_RETRY_MS);
    // Jitter keeps a whole shop from coming back in the same instant.
    const delay = (code === OVER_A_LIMIT ? OVER_A_LIMIT_MS : pause) * (0.6 + Math.random() * 0.4);
    this.#after(delay, () => this.reconnect());
    if (this.#everOpened || this.status !== "blocked") this.#report("lost", code);
    if (!this.#everOpened) this.#findCause();
  }

  close() {
    this.#closed = true;
    this.status = "closed";
    this.#drop();
  }

  async #findCause() {
    this.#refusals = (await this.#options.answers()) ? this.#refusals + 1 : 0;
    const status = this.#refusals >= REFUSALS_WHEN_BLOCKED ? "blocked" : "lost";
    if (!this.#everOpened && !this.#closed && status !== this.status) this.#report(status);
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
