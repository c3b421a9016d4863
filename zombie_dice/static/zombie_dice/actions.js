// The Roll, Bus and Stop buttons. They are never replaced, so no redraw loses a tap or the focus.

import { fill, h } from "../games/js/dom.js";
import { gettext, interpolate } from "../games/js/i18n.js";
import { describeMove } from "./words.js";

const LOOKS = { roll: "primary", bus: "by-bus", stop: "accent" };

function detail(type, view) {
  if (type === "stop") return interpolate(gettext("bank %(brains)s"), view);
  if (type === "bus") return view.on_bus ? gettext("the bus") : gettext("hop on");
  return view.on_bus && gettext("and roll");
}

export function createActions(send) {
  let legalMoves = [];
  const legal = (type) => legalMoves.find((move) => move.type === type);
  const buttons = Object.entries(LOOKS).map(([type, look]) =>
    h("button", {
      class: ["button big", look],
      "data-key": type,
      "data-hotkey": type[0],
      "aria-keyshortcuts": type[0],
      onclick: () => legal(type) && send(legal(type)),
    }),
  );
  const element = h("div", { class: "board-actions dice-actions", hidden: true }, buttons);

  function update(table) {
    const { you, view, status } = table;
    legalMoves = you?.legal_moves ?? [];
    element.hidden = !you || status !== "playing" || view.left.includes(you.seat);
    for (const button of buttons) {
      const { key: type, hotkey } = button.dataset;
      const more = legal(type) && detail(type, view);
      button.hidden = type === "bus" && !view.bus;
      button.classList.remove("hinted");
      // Not `disabled`, which would drop the keyboard's focus at the end of every turn.
      button.setAttribute("aria-disabled", !legal(type));
      fill(
        button,
        h("span", {}, describeMove({ type }, table)),
        more ? [" ", h("small", {}, more)] : null,
        h("kbd", { "aria-hidden": true }, hotkey.toUpperCase()),
      );
    }
  }

  return { element, update };
}
