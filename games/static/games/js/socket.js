import { gettext } from "./i18n.js";

// The server beats every 10 s. A phone that loses Wi-Fi gets no close event, only this silence.
const SILENCE_MS = 14_000;
const CONNECT_MS = 6_000;
const LONGEST_RETRY_MS = 4_000;
const NO_SUCH_THING = 4404;
const OVER_A_LIMIT = 4429;

let clockOffset = 0;

/** The server's time in milliseconds, however wrong this device's clock is. */
export const serverNow = () => Date.now() + clockOffset;

export function setServerTime(iso) {
  clockOffset = Date.parse(iso) - Date.now();
}

/**
 * A JSON socket that reconnects for ever. `onStatus(status, closeCode)` hears "live", "lost", and
 * "gone" when what it watched no longer exists.
 */
export class LiveSocket {
  #url;
  #onMessage;
  #onStatus;
  #socket = null;
  #timer = null;
  #failures = 0;
  #heardAt = 0;
  #closed = false;
  status = "connecting";

  constructor(path, { onMessage, onStatus = showConnection }) {
    this.#url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}`;
    this.#onMessage = onMessage;
    this.#onStatus = onStatus;
    // Timers stop while a phone sleeps, so look again whenever it wakes.
    const wake = () => {
      const stale = this.status !== "live" || Date.now() - this.#heardAt > SILENCE_MS;
      if (!document.hidden && stale) this.reconnect();
    };
    document.addEventListener("visibilitychange", wake);
    addEventListener("online", wake);
    addEventListener("pageshow", (event) => event.persisted && this.reconnect());
    this.reconnect();
  }

  /** False if there is no link to send on. */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  reconnect() {
    if (this.#closed) return;
    this.#drop();
    this.#socket = new WebSocket(this.#url);
    this.#socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    this.#socket.onclose = ({ code }) => this.giveUp(code);
    this.#after(CONNECT_MS, () => this.giveUp());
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
    const delay = (code === OVER_A_LIMIT ? 10_000 : pause) * (0.6 + Math.random() * 0.4);
    this.#after(delay, () => this.reconnect());
    this.#report("lost", code);
  }

  close() {
    this.#closed = true;
    this.#drop();
  }

  #receive(message) {
    this.#failures = 0;
    this.#heardAt = Date.now();
    this.#after(SILENCE_MS, () => this.giveUp());
    const now = message.now ?? message.table?.now;
    if (now) setServerTime(now);
    if (this.status !== "live") this.#report("live");
    this.#onMessage(message);
  }

  #report(status, code) {
    this.status = status;
    this.#onStatus(status, code);
  }

  #after(delay, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }

  #drop() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}

let bannerTimer;

/** Says in the page's banner what the link is doing. */
export function showConnection(status, code) {
  const banner = document.getElementById("connection");
  clearTimeout(bannerTimer);
  banner.dataset.status = status;
  if (status === "gone") banner.textContent = gettext("This is no longer here.");
  else if (code === OVER_A_LIMIT) {
    banner.textContent = gettext(
      "Too many tabs are open. Close some, and this one will reconnect.",
    );
  } else if (status === "lost") banner.textContent = gettext("Connection lost. Reconnecting…");
  else if (banner.textContent) {
    banner.textContent = gettext("Connected again!");
    bannerTimer = setTimeout(() => banner.replaceChildren(), 2000);
  }
}
