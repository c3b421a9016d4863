import { h, mascot } from "../js/dom.js";
import { gettext, ordinal } from "../js/i18n.js";
import { winnersLine } from "../js/narrator.js";
import { isMine, playerBadge } from "../js/players.js";

const CONFETTI = 24;

export const iWon = (table) =>
  table.seats.some(({ seat }) => isMine(table, seat) && table.result.ranks[seat] === 1);

export function resultTitle(table) {
  const { ranks } = table.result;
  const alone = table.you?.seats.length === 1 && ranks.filter((rank) => rank === 1).length === 1;
  return alone && iWon(table) ? gettext("You win!") : winnersLine(table.seats, ranks);
}

export const confetti = () =>
  h(
    "div",
    { class: "confetti", "aria-hidden": true },
    Array.from({ length: CONFETTI }, (_, index) =>
      h("i", { class: `seat-${index % 8}`, vars: { x: Math.random(), late: Math.random() } }),
    ),
  );

/** Who won, and everybody's place. */
export function resultSummary(table, module) {
  const { ranks } = table.result;
  const places = [...table.seats].sort((one, other) => ranks[one.seat] - ranks[other.seat]);
  return [
    h(
      "div",
      { class: "result-title" },
      mascot(table.you && !iWon(table) ? "oops" : "party"),
      h("h2", {}, resultTitle(table)),
    ),
    h(
      "ol",
      { class: ["list places", places.length > 6 && "many", places.length < 5 && "few"] },
      places.map((seat) =>
        h(
          "li",
          { class: ranks[seat.seat] === 1 && "winner" },
          h("span", { class: "place" }, ordinal(ranks[seat.seat])),
          playerBadge({ ...seat, present: true }, table),
          h("span", { class: "figure" }, module.summary?.(seat.seat, table)),
        ),
      ),
    ),
  ];
}
