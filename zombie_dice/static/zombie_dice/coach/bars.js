// The win chance of each move as a bar, for the calculator and the review.

import { h, icon } from "../../games/js/dom.js";
import { gettext } from "../../games/js/i18n.js";

const language = document.documentElement.lang || undefined;
const oneDecimal = { minimumFractionDigits: 1, maximumFractionDigits: 1 };

/** Never rounds a doubt to a certainty. */
export function chance(share) {
  const text = (value) => value.toLocaleString(language, { style: "percent", ...oneDecimal });
  if (share > 0 && share < 0.0005) return `<${text(0.001)}`;
  if (share < 1 && share >= 0.9995) return `>${text(0.999)}`;
  return text(share);
}

/** A change of win chance, in percentage points. */
export const points = (change, signDisplay = "exceptZero") =>
  (100 * change).toLocaleString(language, { signDisplay, ...oneDecimal }).replace("-", "−");

export const moveName = (move) =>
  ({ roll: gettext("Roll"), stop: gettext("Stop"), bus: gettext("Bus") })[move];

export const moveBars = (winChance, best) =>
  h(
    "dl",
    { class: "move-bars" },
    Object.entries(winChance).map(([move, share]) =>
      h(
        "div",
        { class: move === best && "best", vars: { share }, "data-move": move },
        h(
          "dt",
          {},
          moveName(move),
          move === best && [
            icon("check"),
            h("span", { class: "visually-hidden" }, gettext("(the best move)")),
          ],
        ),
        h("dd", {}, h("span", { class: "move-bar" }), h("span", { class: "num" }, chance(share))),
      ),
    ),
  );
