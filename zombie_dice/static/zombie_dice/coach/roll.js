// The calculator's dice: tap in a roll, and read the advice on the next.

import { h } from "../../games/js/dom.js";
import { gettext, interpolate } from "../../games/js/i18n.js";
import { dieElement, dieName, faceName, picture } from "../die.js";
import { chance, moveBars } from "./bars.js";
import { missing } from "./scorepad.js";

/** Not `disabled`, which would drop the keyboard's focus in the middle of a run of presses. */
export const button = (key, { allowed = true, action, ...props }, ...children) =>
  h(
    "button",
    {
      type: "button",
      class: "button",
      "data-key": key,
      "aria-disabled": !allowed,
      onclick: (event) => allowed && action(event),
      ...props,
    },
    children,
  );

function dieButton(key, label, { die, face }, props) {
  const name = interpolate(label, { die: dieName(die), face: faceName(face) });
  return button(key, { class: "die-button", "aria-label": name, ...props }, picture(die, face));
}

/** A place for each die of the roll. */
export function slots(pad) {
  const { kept, draws } = missing(pad.hand, pad.dice);
  return h(
    "div",
    { class: "slots", role: "group", "aria-label": gettext("This roll") },
    h("p", { class: "small" }, gettext("Tap the dice as they fell")),
    pad.dice.map((rolled, place) =>
      dieButton(`remove-${place}`, gettext("Take back %(die)s: %(face)s"), rolled, {
        action: () => pad.takeBack(place),
      }),
    ),
    kept.map((die) => dieElement(die)),
    Array.from({ length: draws }, () => h("span", { class: "die vacant" })),
  );
}

/** `faces` lists the faces of each kind of die. */
export function palette(pad, faces) {
  const kinds = [...Object.keys(pad.answer.view.cup), ...(pad.move === "bus" ? ["bus"] : [])];
  const choice = (die) => (face) =>
    dieButton(
      `add-${die}-${face}`,
      gettext("Add %(die)s: %(face)s"),
      { die, face },
      { allowed: pad.canAdd(die), action: () => pad.add(die, face) },
    );
  return h(
    "div",
    { class: "palette" },
    kinds.map((die) => h("div", {}, faces[die].map(choice(die)))),
  );
}

export function moveButtons(pad) {
  const { view, moves } = pad.answer;
  const byBus = pad.move === "bus";
  return h(
    "div",
    { class: "fill-row" },
    view.bus &&
      button(
        "bus",
        {
          class: ["button", byBus && "primary"],
          "aria-pressed": byBus,
          allowed: moves.includes("bus"),
          action: () => pad.choose(byBus ? "roll" : "bus"),
        },
        view.on_bus ? gettext("Stay on the bus") : gettext("Take the bus"),
      ),
    button(
      "stop",
      {
        class: "button accent",
        allowed: moves.includes("stop"),
        action: () => pad.enter({ type: "stop" }),
      },
      interpolate(gettext("Stop and bank %(brains)s"), view),
    ),
  );
}

export function verdict({ best_move, bust_chance, bus_bust_chance, can_stop, exact, win_chance }) {
  const advice = { roll: gettext("Roll!"), stop: gettext("Stop!"), bus: gettext("Bus!") };
  const risk =
    bus_bust_chance === undefined
      ? gettext("A roll busts %(roll)s of the time.")
      : gettext("A roll busts %(roll)s of the time, and the bus %(bus)s.");
  const kind = exact ? gettext("Exact win chance") : gettext("Estimated win chance");
  return [
    h(
      "div",
      { class: "spread" },
      h("h3", {}, advice[best_move]),
      h("span", { class: ["tag", exact ? "good" : "warn"] }, kind),
    ),
    moveBars(can_stop ? win_chance : { roll: win_chance.roll }, best_move),
    h(
      "p",
      { class: "muted small" },
      interpolate(risk, { roll: chance(bust_chance), bus: chance(bus_bust_chance ?? 0) }),
    ),
  ];
}
