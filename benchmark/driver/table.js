// What the tables of both servers share: whose turn it is to move, and how long a move took.
import { Agent, request } from "node:http";
import WebSocket from "ws";

export const SEATS = [0, 1, 2, 3];
const shared = new Agent({ keepAlive: true, maxSockets: 256, timeout: 2000 });

export function call(method, url, body, token, agent = shared) {
  const headers = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, headers, agent }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      if (response.statusCode < 300) resolve(text ? JSON.parse(text) : null);
      else reject(new Error(`${url}: ${response.statusCode} ${text}`));
    });
    sent.on("error", reject).end(body && JSON.stringify(body));
  });
}

export function openSocket(url, onMessage, headers) {
  const socket = new WebSocket(url.replace("http", "ws"), {
    headers,
    perMessageDeflate: false,
    skipUTF8Validation: true,
  });
  socket.on("message", (data) => onMessage(data, socket));
  socket.on("close", (code) => {
    if (!socket.expectClose) throw new Error(`${url} closed with ${code}`);
  });
  return socket;
}

export function closeSocket(socket) {
  socket.expectClose = true;
  socket.close();
}

/** A subclass has `send(seat, state)` and `nextMatch()`, and calls `received` for each update. */
export class Table {
  run = null;
  acknowledged = 0;
  readers = SEATS.length;
  #moves = new Map();
  #waiting = null;
  #due = 0;

  /** Plays until the run says stop, and resolves once the last move has reached everyone. */
  play(run) {
    this.run = run;
    this.#due = performance.now() + Math.random() * run.pause;
    this.movesLeft = run.moves;
    return new Promise((resolve) => {
      this.finish = resolve;
      this.#move(this.turn);
    });
  }

  /** `turn` is given by the update of the seat that is to act, or of seat 0 when none is. */
  received(version, turn) {
    const move = this.#moves.get(version);
    if (move && ++move.readers === this.readers) {
      this.#moves.delete(version);
      this.acknowledged += 1;
      this.run.record(performance.now() - move.sentAt);
    }
    if (turn) this.turn = turn;
    if (!this.run) return;
    if (turn && !this.run.waitForAll) this.#move(turn);
    else if (turn) this.#waiting = () => this.#move(turn);
    if (this.#waiting && this.#moves.size === 0) this.#resume();
  }

  #resume() {
    const next = this.#waiting;
    this.#waiting = null;
    next();
  }

  #move(turn) {
    const now = performance.now();
    const stopping = now > this.run.until || this.movesLeft === 0;
    if ((stopping || turn.over) && this.#moves.size > 0) {
      this.#waiting = () => this.#move(turn);
    } else if (stopping) {
      this.run = null;
      this.finish();
    } else if (turn.over) {
      this.run.matches += 1;
      this.nextMatch();
    } else if (now < this.#due) {
      setTimeout(() => this.#move(turn), this.#due - now);
    } else {
      this.#due += this.run.pause;
      this.movesLeft -= 1;
      this.#moves.set(turn.version + 1, { sentAt: now, readers: 0 });
      this.send(turn, this.run);
    }
  }
}
