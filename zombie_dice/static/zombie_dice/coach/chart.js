// Win chance over time. The chances add up to one, so each side is a band of the same picture.

import { h, svg } from "../../games/js/dom.js";
import { gettext, percent } from "../../games/js/i18n.js";

const FLAGS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

// More than these would hide the chart on a phone.
const MOST_FLAGS = 8;

export const flagOf = (move) => (move.automatic ? null : FLAGS[move.grade]);

/**
 * `series[step][side]` is a win chance, and `moves[step - 1]` led to it.
 * `onPick(step)` is called as a finger or pointer moves over the chart.
 */
export function createChart(series, moves, onPick) {
  const last = Math.max(series.length - 1, 1);
  const sides = series[0].map((_, side) => side);
  // How far down the band of this side ends.
  const edge = (step, side) => series[step].slice(0, side + 1).reduce((a, b) => a + b, 0);
  const line = (side) => series.map((_, step) => `${step},${edge(step, side).toFixed(4)}`);
  const band = (side) =>
    svg("polygon", {
      class: `seat-${side}`,
      points: [...line(side - 1), ...line(side).reverse()].join(" "),
    });

  const worst = moves.filter(flagOf).sort((a, b) => b.cost - a.cost);
  const flags = worst.slice(0, MOST_FLAGS).map((move) => {
    const index = moves.indexOf(move);
    const side = move.seat % sides.length;
    const middle = (edge(index, side - 1) + edge(index, side)) / 2;
    const vars = { x: (index + 1) / last, y: middle };
    return h("span", { class: ["chart-flag", move.grade], vars }, flagOf(move));
  });
  const cursor = h("span", { class: "chart-cursor" });
  const pick = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const share = Math.min(Math.max((event.clientX - box.left) / box.width, 0), 1);
    onPick(Math.round(share * (series.length - 1)));
  };
  const element = h(
    "div",
    {
      class: "chart",
      role: "img",
      "aria-label": gettext("Each player's win chance, move by move. The slider reads it out."),
      onpointerdown: pick,
      onpointermove: (event) => event.buttons && pick(event),
    },
    svg(
      "svg",
      { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
      sides.map(band),
      svg("line", { x1: 0, x2: last, y1: 0.5, y2: 0.5 }),
    ),
    sides.length === 2 && h("span", { class: "chart-half" }, percent(0.5)),
    cursor,
    flags,
  );
  return { element, point: (step) => cursor.style.setProperty("--x", step / last) };
}
