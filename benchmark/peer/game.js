// The base game of Zombie Dice for boardgame.io, with no more than the benchmark needs.
const FACES = { green: "bbbffs", yellow: "bbffss", red: "bffsss" };
const FULL_CUP = Object.entries({ green: 6, yellow: 4, red: 3 }).flatMap(([die, count]) =>
  Array(count).fill(die),
);

function newTurn() {
  return { cup: [...FULL_CUP], footsteps: [], eaten: [], brains: 0, shotguns: 0, rolled: false };
}

function passTurn(G, events) {
  G.turn = newTurn();
  G.turnsPlayed += 1;
  events.endTurn();
}

function roll({ G, random, events }) {
  const turn = G.turn;
  const hand = turn.footsteps.splice(0);
  if (turn.cup.length < 3 - hand.length) turn.cup.push(...turn.eaten.splice(0));
  while (hand.length < 3) hand.push(...turn.cup.splice(random.Die(turn.cup.length) - 1, 1));
  G.lastRoll = hand.map((die) => ({ die, face: FACES[die][random.D6() - 1] }));
  for (const { die, face } of G.lastRoll) {
    if (face === "s") turn.shotguns += 1;
    else if (face === "f") turn.footsteps.push(die);
    else {
      turn.brains += 1;
      turn.eaten.push(die);
    }
  }
  turn.rolled = true;
  if (turn.shotguns >= 3) passTurn(G, events);
}

function stop({ G, ctx, events }) {
  if (!G.turn.rolled) return "INVALID_MOVE";
  G.scores[ctx.currentPlayer] += G.turn.brains;
  passTurn(G, events);
}

export const zombieDice = {
  name: "dice",
  // Its quickest setting: no undo stack in the state, and none in the messages.
  disableUndo: true,
  setup: ({ ctx }, { goal }) => ({
    goal,
    scores: Array(ctx.numPlayers).fill(0),
    turnsPlayed: 0,
    turn: newTurn(),
  }),
  moves: { roll: { move: roll, client: false }, stop: { move: stop, client: false } },
  endIf: ({ G, ctx }) => {
    const best = Math.max(...G.scores);
    if (G.turnsPlayed % ctx.numPlayers === 0 && best >= G.goal) return { best };
  },
};
