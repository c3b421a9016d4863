// The calculator page: scores and advice for a table with real dice.

import { post } from "../../games/js/api.js";
import { fill, h, mascot, pageData } from "../../games/js/dom.js";
import { gettext, interpolate, listOf, ngettext } from "../../games/js/i18n.js";
import { preference, setPreference } from "../../games/js/prefs.js";
import { cup, trays } from "../pieces.js";
import { phaseLine, race } from "../race.js";
import { describe } from "../words.js";
import { button, moveButtons, palette, slots, verdict } from "./roll.js";
import { Scorepad } from "./scorepad.js";
import { seatName, wireSetup } from "./setup.js";

const DOUBLE_TAP_MS = 500;

const definitions = pageData("dice-definitions");
const part = (id) => document.getElementById(id);

const pad = new Scorepad({
  ask: (game) => post("games/zombie-dice/scorepad/", game),
  saved: preference("dice-scorepad", null),
  save: (saved) => setPreference("dice-scorepad", saved),
  onChange: draw,
});

const name = (seat) => pad.game.names[seat] || seatName(seat);

function heading({ view, ranks }) {
  if (!ranks) return interpolate(gettext("%(name)s's turn"), { name: name(view.to_play[0]) });
  const winners = ranks.flatMap((rank, seat) => (rank === 1 ? name(seat) : []));
  const text = ngettext("%(names)s wins!", "%(names)s win!", winners.length);
  return interpolate(text, { names: listOf(winners) });
}

function news({ events, entries }) {
  const [last] = entries.slice(-1);
  const context = { name, memo: {} };
  const tell = (event) =>
    event.type === "banked" && last.type === "turn" && !last.brains
      ? interpolate(gettext("%(name)s scores nothing this turn."), { name: name(event.seat) })
      : describe(event, context);
  const lines = events.flatMap(tell).filter(Boolean);
  return lines.map((line) => h("p", {}, line.art, " ", line.text ?? line));
}

function correction(view, seat) {
  const score = view.scores[seat];
  const step = (sign, label, by) =>
    button(
      `score-${seat}${sign}`,
      {
        class: "button icon-only",
        "aria-label": interpolate(label, { name: name(seat) }),
        allowed: view.phase === "race" && score + by >= 0 && score + by < view.goal,
        action: () => pad.enter({ type: "score", seat, score: score + by }),
      },
      sign,
    );
  const leave = {
    "aria-label": interpolate(gettext("Leave: %(name)s"), { name: name(seat) }),
    allowed: !view.left.includes(seat),
    action: () => pad.enter({ type: "leave", seat }),
  };
  return h(
    "div",
    { class: "score-row" },
    h("bdi", {}, name(seat)),
    step("−", gettext("%(name)s: one less"), -1),
    h("b", {}, score),
    step("+", gettext("%(name)s: one more"), 1),
    button(`leave-${seat}`, leave, gettext("Leave")),
  );
}

function rollInProgress({ view }) {
  return [
    trays(view),
    slots(pad),
    palette(pad, definitions.faces),
    moveButtons(pad),
    pad.hand.refilled &&
      h(
        "p",
        { class: "notice small" },
        gettext("Before this roll, put the brain dice back in the cup."),
      ),
  ];
}

function ending() {
  const again = () => pad.start(pad.game.names, pad.game.options);
  return [
    mascot("happy"),
    button("again", { class: "button primary big", action: again }, gettext("Play again")),
  ];
}

function drawAnswer(answer) {
  const { view, ranks, analysis } = answer;
  const table = { seats: view.scores.map((_, seat) => ({ seat, name: name(seat) })) };
  part("whose-turn").textContent = heading(answer);
  fill(part("verdict"), analysis && verdict(analysis));
  fill(part("news"), news(answer));
  fill(part("scores"), phaseLine(table, view), race(table, view), !ranks && cup(view));
  fill(
    part("players"),
    table.seats.map(({ seat }) => correction(view, seat)),
  );
}

let drawn = {};

function draw() {
  const { answer, game, problem, retry, busy } = pad;
  part("turn").setAttribute("aria-busy", busy);
  part("undo").setAttribute("aria-disabled", !pad.canUndo);
  for (const each of part("whole-turn").querySelectorAll("button")) {
    each.setAttribute("aria-disabled", busy);
  }
  part("whole-turn").hidden = part("corrections").hidden = !answer || !!answer.ranks;
  fill(
    part("problem"),
    problem && h("p", { class: "errorlist" }, problem.message),
    retry && button("retry", { action: retry }, gettext("Try again")),
  );
  if (problem && !part("setup").open) part("problem").scrollIntoView({ block: "nearest" });
  // A saved game that the server no longer takes can only be replaced.
  if (problem && !retry && !answer) part("setup").open = true;
  if (!answer) return;
  fill(part("roll"), answer.ranks ? ending() : rollInProgress(answer));
  // Screen readers say these parts whenever they are drawn.
  if (answer !== drawn.answer || game !== drawn.game) drawAnswer(answer);
  if (answer.ranks && drawn.answer && answer !== drawn.answer) part("whose-turn").focus();
  drawn = { answer, game };
}

const showSetup = wireSetup(pad, definitions, () => {
  part("setup").open = false;
  part("whose-turn").focus();
});

part("undo").addEventListener("click", async () => {
  await pad.undo();
  showSetup();
});
part("whole-turn").addEventListener("submit", async (event) => {
  event.preventDefault();
  const brains = part("turn-brains").valueAsNumber;
  if (await pad.enter({ type: "turn", brains })) part("whole-turn").reset();
});
let bustedAt = Number.NEGATIVE_INFINITY;
part("bust").addEventListener("click", () => {
  // The second tap of a double tap would bust the next player too.
  if (performance.now() - bustedAt < DOUBLE_TAP_MS) return;
  bustedAt = performance.now();
  pad.enter({ type: "turn", brains: 0 });
});
showSetup();
pad.load();
