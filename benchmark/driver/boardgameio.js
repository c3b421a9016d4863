// Speaks socket.io's wire format directly: its client library would cost the driver far more.
import { call, openSocket, SEATS, Table } from "./table.js";

const EVENT = "42/dice,";

export class PeerTable extends Table {
  // Moves acknowledged in each of this table's matches, to be looked for in the database.
  matches = {};

  async open({ urls: [url], goal }) {
    this.url = url;
    this.goal = goal;
    this.sockets = await Promise.all(SEATS.map((seat) => this.connect(seat)));
    await this.nextMatch();
    return this;
  }

  connect(seat) {
    return new Promise((resolve) => {
      openSocket(`${this.url}/socket.io/?EIO=4&transport=websocket`, (data, socket) => {
        const text = data.toString();
        if (text.startsWith(EVENT)) this.onEvent(seat, ...JSON.parse(text.slice(EVENT.length)));
        else if (text.startsWith("40")) resolve(socket);
        else if (text.startsWith("0")) socket.send("40/dice,");
        else if (text === "2") socket.send("3");
      });
    });
  }

  onEvent(seat, name, matchId, payload) {
    if (name === "sync") this.synced(payload.state);
    if (name !== "update" || matchId !== this.id) return;
    this.matches[matchId] = payload._stateID;
    const turn = this.turnOf(payload);
    this.received(payload._stateID, turn.seat === seat ? turn : null);
  }

  turnOf({ G, ctx, _stateID }) {
    const over = ctx.gameover !== undefined;
    const seat = over ? 0 : Number(ctx.currentPlayer);
    return { seat, over, version: _stateID, shotguns: G.turn.shotguns };
  }

  emit(seat, ...event) {
    this.sockets[seat].send(EVENT + JSON.stringify(event));
  }

  send({ seat, version, shotguns }, run) {
    const playerID = String(seat);
    const type = shotguns >= run.stopAt ? "stop" : "roll";
    const payload = { type, args: [], playerID, credentials: this.credentials[seat] };
    this.emit(seat, "update", { type: "MAKE_MOVE", payload }, version, this.id, playerID);
  }

  /** It has no rematch: a new match is made and joined, on the same sockets. */
  async nextMatch() {
    const lobby = `${this.url}/games/dice`;
    const setup = { numPlayers: SEATS.length, setupData: { goal: this.goal } };
    this.id = (await call("POST", `${lobby}/create`, setup)).matchID;
    this.credentials = [];
    for (const seat of SEATS) {
      const player = { playerID: String(seat), playerName: "Load" };
      const joined = await call("POST", `${lobby}/${this.id}/join`, player);
      this.credentials.push(joined.playerCredentials);
    }
    let state;
    for (const seat of SEATS) {
      this.emit(seat, "sync", this.id, String(seat), this.credentials[seat], SEATS.length);
      state = await new Promise((resolve) => {
        this.synced = resolve;
      });
    }
    this.received(0, this.turnOf(state));
  }
}
