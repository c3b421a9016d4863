// The Zombie Dice board, for a phone, the TV and the replay.

import { byKey, fill, h } from "../games/js/dom.js";
import { gettext, percent } from "../games/js/i18n.js";
import { createActions } from "./actions.js";
import { picture as art } from "./die.js";
import { sortIntoTrays, tumble, withRoll } from "./motion.js";
import { cup, felt, odds, trays } from "./pieces.js";
import { phaseLine, phaseName, race } from "./race.js";

export { describe, describeMove, guide, stakes, summary } from "./words.js";

export const resultLinks = ({ match_id }) => [
  { href: `/matches/${match_id}/review/`, text: gettext("Luck or skill? See the review") },
];

// Milliseconds for which each moment stays up.
const PAUSE = { landed: 600, sorted: 380, banked: 900, busted: 1900, announced: 1500 };

export function createBoard(root, shell) {
  // A slow phone takes 60 ms over its first number, and longer to fetch the pictures. Both are
  // better done before the match starts.
  percent(0);
  const picture = h("div", { class: "zombie-dice" }, h("p", { hidden: true }, art("brain")));
  const actions = createActions(shell.send);
  let table;
  let shown;
  fill(root, picture, actions.element);

  function draw(view) {
    shown = view;
    fill(
      picture,
      phaseLine(table, view),
      race(table, view),
      h("div", { class: "turn" }, felt(table, view), trays(view), cup(view), odds(view)),
    );
  }

  async function showRoll(event) {
    const after = withRoll(shown, event);
    shell.sound("roll");
    draw({ ...shown, footsteps: {}, last_roll: after.last_roll });
    await (shell.motion ? tumble(root, event.dice, shell) : shell.wait(PAUSE.landed));
    if (after.shotgun_total > shown.shotgun_total) shell.sound("bang");
    else if (after.brains > shown.brains) shell.sound("pop");
    draw(after);
    sortIntoTrays(root, event.dice);
    await shell.wait(PAUSE.sorted);
  }

  async function showEnding(ended, sound, changes) {
    shell.sound(sound);
    draw({ ...shown, ...changes, last_roll: { ...shown.last_roll, ended } });
    root.querySelector(".felt").classList.add("just-ended");
    await shell.wait(PAUSE[ended]);
  }

  async function announce(view) {
    shell.sound("groan");
    draw(view);
    root.querySelector(".felt").append(h("p", { class: "splash" }, phaseName(view.phase)));
    await shell.wait(PAUSE.announced);
  }

  return {
    render(next) {
      table = next;
      actions.update(table);
      // Staff can call time, which ends a match in the middle of a turn.
      draw(next.result ? { ...next.view, phase: "over", to_play: [] } : next.view);
    },
    animate(event, { after }) {
      switch (event.type) {
        case "rolled":
          return showRoll(event);
        case "busted":
          return showEnding("busted", "bad", { brains: 0 });
        case "banked":
          return showEnding("banked", "good", { scores: after.view.scores, brains: 0 });
        case "last_round":
        case "tiebreak":
          return announce(after.view);
      }
    },
    showHint({ move }) {
      byKey(root, move.type)?.classList.add("hinted");
    },
  };
}
