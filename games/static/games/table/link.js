// A table's feed on a page: over a real socket and the API, with the page's banner and toasts.

import { getAll, post, request } from "../js/api.js";
import { setServerTime } from "../js/clock.js";
import { toast } from "../js/notify.js";
import { LiveSocket, showConnection } from "../js/socket.js";
import { TableFeed } from "./feed.js";

export class TableLink extends TableFeed {
  /** A TV may be signed in as a player. With `spectate` it still sees only what spectators do. */
  constructor(code, listener, { spectate = false } = {}) {
    const options = { anonymous: spectate };
    const path = `/ws/v1/tables/${code}/${spectate ? "?spectate=1" : ""}`;
    const get = async (route) => {
      const table = await request("GET", route, undefined, options);
      setServerTime(table.now);
      return table;
    };
    super(
      code,
      { onStatus: showConnection, tell: toast, ...listener },
      {
        connect: (handlers) => new LiveSocket(path, handlers),
        api: { get, post, getAll: (route) => getAll(route, options) },
      },
    );
  }
}
