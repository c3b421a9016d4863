import { call, closeSocket, openSocket, SEATS, Table } from "./table.js";

const UPDATE = Buffer.from('{"type":"update"');

export async function newGuest(url) {
  return (await call("POST", `${url}/api/v1/auth/guest/`, { display_name: "Load" })).token;
}

export class GameNightTable extends Table {
  sockets = [];
  keys = 0;

  /** With several `urls`, a table's seats are spread over the processes. */
  async open({ urls, game, goal, tokens }) {
    this.urls = urls;
    this.tokens = tokens ?? (await Promise.all(SEATS.map(() => newGuest(urls[0]))));
    const options = game === "zombie-dice" ? { goal } : {};
    this.id = (
      await call("POST", `${urls[0]}/api/v1/tables/`, { game, options }, this.tokens[0])
    ).code;
    for (const seat of SEATS.slice(1)) await this.post(seat, "join");
    await this.post(0, "start");
    this.sockets = await Promise.all(SEATS.map((seat) => this.connect(seat)));
    return this;
  }

  route(seat, kind) {
    return `${this.urls[seat % this.urls.length]}/${kind}/v1/tables/${this.id}/`;
  }

  post(seat, action, body = {}) {
    return call("POST", `${this.route(seat, "api")}${action}/`, body, this.tokens[seat]);
  }

  connect(seat) {
    return new Promise((resolve) => {
      let known = 0;
      const onMessage = (data, socket) => {
        const { type, table, detail } = JSON.parse(data);
        if (type === "error") throw new Error(detail);
        if (!table) return;
        if (type === "snapshot") resolve(socket);
        // From another process, one update may cover several versions.
        if (known) while (++known < table.version) this.received(known, null);
        known = table.version;
        const over = table.to_act === null;
        const mine = over ? seat === 0 : table.to_act === seat;
        this.received(known, mine ? { seat, over, version: known, table } : null);
      };
      openSocket(this.route(seat, "ws"), onMessage, {
        authorization: `Bearer ${this.tokens[seat]}`,
      });
    });
  }

  /** A socket that only listens; it does not parse, so that a crowd does not slow the driver. */
  watch(token) {
    return new Promise((resolve) => {
      let version = null;
      const onMessage = (data, socket) => {
        if (version === null) {
          version = JSON.parse(data).table.version;
          this.readers += 1;
          this.sockets.push(socket);
          resolve();
        } else if (data.subarray(0, UPDATE.length).equals(UPDATE)) this.received(++version, null);
      };
      openSocket(this.route(0, "ws"), onMessage, token && { authorization: `Bearer ${token}` });
    });
  }

  send({ seat, version, table }, run) {
    const moves = table.you.legal_moves;
    let move = moves[Math.floor(Math.random() * moves.length)];
    if (table.game === "zombie-dice") {
      move = { type: table.view.shotgun_total >= run.stopAt ? "stop" : "roll" };
    }
    const body = { version, move, key: String(++this.keys) };
    if (run.rest) this.post(seat, "moves", body);
    else this.sockets[seat].send(JSON.stringify({ type: "move", ...body }));
  }

  nextMatch() {
    this.post(0, "rematch");
  }

  async close() {
    this.sockets.forEach(closeSocket);
    for (const seat of SEATS) await this.post(seat, "leave");
  }
}
