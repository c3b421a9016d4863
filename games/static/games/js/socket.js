// A page's socket, and the banner that says how the link is.

import { request } from "./api.js";
import { setServerTime } from "./clock.js";
import { Connection, OVER_A_LIMIT, SIGNED_OUT } from "./connection.js";
import { gettext } from "./i18n.js";
import { leaveNote, preference, setPreference } from "./prefs.js";

export { serverNow, setServerTime } from "./clock.js";

/**
 * A `Connection` to a path of this site. `poll` is a `LongPoll`. The link is let go while the page
 * is hidden, if `mayRest()` says so at that moment.
 */
export class LiveSocket extends Connection {
  constructor(path, { onMessage, onStatus = showConnection, poll, mayRest = () => false }) {
    const lang = `${path.includes("?") ? "&" : "?"}lang=${document.documentElement.lang}`;
    const url = `${location.protocol === "https:" ? "wss" : "ws"}://${location.host}${path}${lang}`;
    super({
      open: () => new WebSocket(url),
      answers: () => request("GET", "/healthz").then(Boolean, () => false),
      poll,
      wasBlocked: preference("sockets-blocked", false),
      onStatus(status, code) {
        if (status !== "lost") setPreference("sockets-blocked", status === "blocked");
        onStatus(status, code);
      },
      onMessage(message) {
        const now = message.now ?? message.table?.now;
        if (now) setServerTime(now);
        onMessage(message);
      },
    });
    document.addEventListener("visibilitychange", () => {
      if (!document.hidden) this.wake();
      else if (mayRest()) this.rest();
    });
    addEventListener("online", () => !document.hidden && this.wake());
    addEventListener("pageshow", (event) => event.persisted && this.reconnect());
  }
}

function trouble(status, code) {
  if (status === "gone") return gettext("This is no longer here.");
  if (status === "blocked") {
    return gettext(
      "Updates are taking a slower route. If you run this site, make its proxy pass the Upgrade header.",
    );
  }
  if (code === OVER_A_LIMIT) {
    return gettext("Too many tabs are open. Close some, and this one will reconnect.");
  }
  return status === "lost" ? gettext("Connection lost. Reconnecting…") : null;
}

let bannerTimer;

/** Says in the page's banner what the link is doing. A page that was signed out loads again. */
export function showConnection(status, code) {
  if (code === SIGNED_OUT) {
    leaveNote("signed-out", "yes");
    location.reload();
    return;
  }
  const banner = document.getElementById("connection");
  const text = trouble(status, code);
  clearTimeout(bannerTimer);
  banner.dataset.status = status;
  if (text) banner.textContent = text;
  else if (banner.textContent) {
    banner.textContent = gettext("Connected again!");
    bannerTimer = setTimeout(() => {
      banner.textContent = "";
    }, 2000);
  }
}
