import assert from "node:assert/strict";
import { test } from "node:test";
import { Scorepad, UNDO_STEPS } from "../../../zombie_dice/static/zombie_dice/coach/scorepad.js";

const HANDS = [
  { move: "roll", kept: ["red"], draws: 2, cup: ["green", "green", "green", "yellow"] },
  { move: "bus", kept: ["red", "bus"], draws: 1, cup: ["green"] },
];
const turn = (brains) => ({ type: "turn", brains });

/** `phone.failure` is what the server then answers; `phone.reload()` opens the page again. */
async function newPhone(saved = null) {
  const phone = { asked: [], failure: null };
  phone.reload = async () => {
    phone.pad = new Scorepad({
      async ask(game) {
        phone.asked.push(game);
        if (phone.failure) throw phone.failure;
        return { entries: game.entries, hands: HANDS };
      },
      saved: JSON.parse(JSON.stringify(saved)),
      save: (value) => {
        saved = value;
      },
      onChange() {},
    });
    await phone.pad.load();
    return phone.pad;
  };
  await phone.reload();
  return phone;
}

const offered = (pad) => ["green", "yellow", "red", "bus"].filter((die) => pad.canAdd(die));

test("only dice that can be in the hand are offered, and the last one enters the roll", async () => {
  const { pad, asked } = await newPhone();
  assert.deepEqual(offered(pad), ["green", "yellow", "red"]);
  await pad.add("yellow", "brain");
  assert.deepEqual(offered(pad), ["green", "red"]);
  await pad.add("green", "brain");
  assert.deepEqual(offered(pad), ["red"]);
  await pad.add("green", "brain");
  assert.equal(asked.length, 1);
  await pad.add("red", "shotgun");
  assert.deepEqual(
    asked[1].entries[0].dice.map(({ die }) => die),
    ["yellow", "green", "red"],
  );
  assert.deepEqual(pad.dice, []);
  pad.choose("bus");
  assert.deepEqual(offered(pad), ["green", "red", "bus"]);
});

test("undo takes back a die, then a new game, then an entry, also after a reload", async () => {
  const phone = await newPhone();
  await phone.pad.enter(turn(4));
  await phone.pad.start(["Ana", "Bo", "Cy"], { goal: 5 });
  phone.pad.choose("bus");
  await phone.pad.add("bus", "yield");
  const pad = await phone.reload();
  assert.deepEqual([pad.move, pad.dice.length], ["bus", 1]);
  await pad.undo();
  assert.deepEqual([pad.dice, pad.game.names], [[], ["Ana", "Bo", "Cy"]]);
  await pad.undo();
  assert.deepEqual(pad.game, { names: ["", ""], options: {}, entries: [turn(4)] });
  await pad.undo();
  assert.deepEqual([pad.game.entries, pad.canUndo], [[], false]);
});

test("undo keeps a corrected name, and goes back only so far", async () => {
  const { pad } = await newPhone();
  for (let step = 0; step < UNDO_STEPS + 5; step++) await pad.enter(turn(0));
  pad.rename(1, "Bo");
  while (pad.canUndo) await pad.undo();
  assert.deepEqual([pad.game.names, pad.game.entries.length], [["", "Bo"], 5]);
});

test("a second tap while the first is on its way counts for nothing", async () => {
  const { pad } = await newPhone();
  await Promise.all([pad.enter(turn(4)), pad.enter(turn(4))]);
  assert.deepEqual(pad.game.entries, [turn(4)]);
});

test("a lost request is sent again on request, and a refused one changes nothing", async () => {
  const phone = await newPhone();
  const { pad } = phone;
  phone.failure = { status: 0 };
  await pad.enter(turn(4));
  assert.deepEqual([pad.game.entries, pad.problem], [[], { status: 0 }]);
  phone.failure = null;
  await pad.retry();
  assert.deepEqual([pad.game.entries, pad.problem], [[turn(4)], null]);
  phone.failure = { status: 400 };
  await pad.enter(turn(5));
  assert.deepEqual([pad.game.entries, pad.retry, pad.canUndo], [[turn(4)], null, true]);
});

test("damaged storage gives a new game", async () => {
  for (const saved of ["text", { game: {} }, { game: { names: [], entries: [] }, past: 3 }]) {
    const { pad } = await newPhone(saved);
    assert.deepEqual(pad.game.names, ["", ""]);
  }
});
