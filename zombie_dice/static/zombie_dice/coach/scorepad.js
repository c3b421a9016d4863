// A game with real dice, as the browser keeps it: names, entries and the way back.
// It knows no rule. The server says what the entries lead to, and which dice may come next.

export const UNDO_STEPS = 50;

const FIRST_GAME = { names: ["", ""], options: {}, entries: [] };

const isGame = (game) => Array.isArray(game?.names) && Array.isArray(game.entries);
const count = (kinds, kind) => kinds.filter((each) => each === kind).length;

/** The kept dice of the hand that are still to be entered, and how many out of the cup. */
export function missing(hand, dice) {
  const kept = [...hand.kept];
  for (const { die } of dice) if (kept.includes(die)) kept.splice(kept.indexOf(die), 1);
  return { kept, draws: hand.kept.length + hand.draws - dice.length - kept.length };
}

export class Scorepad {
  #ask;
  #save;
  #onChange;
  #past;
  game;
  /** The server's answer for `game`; null until there is one. */
  answer = null;
  /** The move whose dice are being entered, and those entered so far. */
  move;
  dice;
  busy = false;
  /** The newest failure. If trying again can help, `retry` does that. */
  problem = null;
  retry = null;

  /** `saved` is what `save` was last given. */
  constructor({ ask, saved, save, onChange }) {
    this.#ask = ask;
    this.#save = save;
    this.#onChange = onChange;
    const whole = isGame(saved?.game) && saved.past?.every?.(isGame) && Array.isArray(saved.dice);
    const { game, past, move, dice } = whole ? saved : { game: FIRST_GAME, past: [], dice: [] };
    Object.assign(this, { game, move: move ?? "roll", dice });
    this.#past = past;
  }

  get hand() {
    return this.answer?.hands.find(({ move }) => move === this.move);
  }

  get canUndo() {
    return !this.busy && (this.dice.length > 0 || this.#past.length > 0);
  }

  load = () => this.#go(this.game, this.#past, this);

  start(names, options) {
    return this.#go({ names, options, entries: [] }, [...this.#past, this.game]);
  }

  enter(entry) {
    const entries = [...this.game.entries, entry];
    return this.#go({ ...this.game, entries }, [...this.#past, this.game]);
  }

  rename(seat, name) {
    const before = JSON.stringify(this.game.names);
    const names = this.game.names.map((old, place) => (place === seat ? name : old));
    const renamed = (game) => (JSON.stringify(game.names) === before ? { ...game, names } : game);
    this.#past = this.#past.map(renamed);
    this.#set({ game: renamed(this.game) });
  }

  choose(move) {
    if (!this.busy) this.#set({ move, dice: [] });
  }

  canAdd(die) {
    if (this.busy || !this.hand) return false;
    const { kept, draws } = missing(this.hand, this.dice);
    const entered = this.dice.map((each) => each.die);
    const there = count([...this.hand.kept, ...this.hand.cup], die) - count(entered, die);
    return kept.includes(die) || (draws > 0 && there > 0);
  }

  /** The last die of a roll enters the roll. */
  async add(die, face) {
    if (!this.canAdd(die)) return;
    const dice = [...this.dice, { die, face }];
    const { kept, draws } = missing(this.hand, dice);
    if (kept.length + draws) this.#set({ dice });
    else await this.enter({ type: "roll", dice });
  }

  takeBack(place) {
    if (!this.busy) this.#set({ dice: this.dice.filter((_, other) => other !== place) });
  }

  async undo() {
    if (!this.canUndo) return;
    if (this.dice.length) return this.takeBack(this.dice.length - 1);
    const [game, past] = [this.#past[this.#past.length - 1], this.#past.slice(0, -1)];
    await this.#go(game, past);
  }

  /** Nothing changes unless the server accepts the game. Resolves to whether it did. */
  async #go(game, past, { move, dice } = { move: "roll", dice: [] }) {
    if (this.busy) return false;
    const { names, options, entries } = game;
    this.#set({ busy: true });
    let answer;
    try {
      answer = await this.#ask({ players: names.length, options, entries });
    } catch (problem) {
      const retry = problem.status === 400 ? null : () => this.#go(game, past, { move, dice });
      this.#set({ busy: false, problem, retry });
      return false;
    }
    this.#past = past.slice(-UNDO_STEPS);
    this.#set({ busy: false, answer, game: { ...game, entries: answer.entries }, move, dice });
    return true;
  }

  #set(changes) {
    Object.assign(this, { problem: null, retry: null }, changes);
    this.#save({ game: this.game, past: this.#past, move: this.move, dice: this.dice });
    this.#onChange();
  }
}
