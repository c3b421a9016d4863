// What somebody with real dice has entered, and the API's position for it.

export const newTurn = () => ({
  // Each is {die, face}; the face "aside" is footsteps left behind on the bus.
  dice: [],
  otherBrains: 0,
  busShotguns: 0,
  bus: "waiting",
});

export const newGame = () => ({ scores: [0, 0], seat: 0, ...newTurn() });

const total = (numbers) => numbers.reduce((sum, number) => sum + number, 0);

/** Joins an entry to the definitions of the dice that its options play with. */
export class Position {
  constructor(entry, options, definitions) {
    this.entry = entry;
    this.hasBus = options.expansions.includes("school_bus");
    this.rodeBus = this.hasBus && entry.bus !== "waiting";
    this.box = definitions.boxes[options.expansions.includes("double_feature") ? "heroes" : "base"];
    this.definitions = definitions;
    this.dice = entry.dice.filter(({ die, face }) => this.faces(die).includes(face));
  }

  faces(die) {
    if (!(die in this.box)) return [];
    return [...this.definitions.faces[die], ...(this.rodeBus ? ["aside"] : [])];
  }

  brainsOn = ({ face }) => this.definitions.brains[face] ?? 0;

  shotgunsOn = ({ face }) => this.definitions.shotguns[face] ?? 0;

  inCup = (kind) => this.box[kind] - this.dice.filter(({ die }) => die === kind).length;

  get brains() {
    return Math.max(total(this.dice.map(this.brainsOn)) + this.entry.otherBrains, 0);
  }

  get shotguns() {
    return total(this.dice.map(this.shotgunsOn)) + (this.rodeBus ? this.entry.busShotguns : 0);
  }

  get cupSize() {
    return total(Object.keys(this.box).map(this.inCup));
  }

  toJSON() {
    const byKind = (value) => Object.fromEntries(Object.keys(this.box).map((d) => [d, value(d)]));
    const heap = (worth) =>
      byKind((kind) => total(this.dice.filter(({ die }) => die === kind).map(worth)));
    const shows = (wanted) => this.dice.some(({ face }) => face === wanted);
    const isGift = ({ die, face }) => die === "santa" && face === "double_brain";
    const isHero = ({ die }) => !(die in this.definitions.boxes.base);
    return {
      scores: this.entry.scores,
      seat: this.entry.seat,
      brains: this.brains,
      cup: byKind(this.inCup),
      footsteps: heap(({ face }) => face === "footsteps"),
      shotguns: heap((rolled) => this.shotgunsOn(rolled) > 0),
      shotgun_total: this.shotguns,
      helmet: shows("helmet"),
      drink: shows("energy_drink"),
      rescuable: heap((rolled) => (isHero(rolled) && !isGift(rolled) ? this.brainsOn(rolled) : 0)),
      set_aside: heap(({ face }) => face === "aside"),
      bus: this.hasBus ? this.entry.bus : null,
    };
  }
}
