// The board draws the pieces and the controls. The page around it draws everything else.

import { fill, h } from "../games/js/dom.js";
import { gettext, interpolate, ngettext } from "../games/js/i18n.js";
import { playerBadge } from "../games/js/players.js";

export function createBoard(root, shell) {
  const place = (seat, table) =>
    h(
      "li",
      {},
      playerBadge(seat, table),
      h("span", {}, summary(seat.seat, table)),
      h("b", { class: "trick-card" }, String(table.view.played[seat.seat] ?? "")),
    );

  const button = (card, table) => {
    const move = table.you.legal_moves.find((legal) => legal.card === card);
    const properties = {
      class: "button primary big",
      "data-key": `card-${card}`,
      "aria-label": describeMove({ card }),
      disabled: !move,
      onclick: () => shell.send(move),
    };
    return h("button", properties, String(card));
  };

  return {
    // Draws the whole table. `table.you` is null for spectators, the TV and replays.
    render(table) {
      const places = table.seats.map((seat) => place(seat, table));
      const hand = (table.you?.cards ?? []).map((card) => button(card, table));
      fill(
        root,
        h("ul", { class: "trick-places" }, places),
        h("div", { class: "board-actions trick-hand" }, hand),
      );
    },
    // Is awaited for each event, before the next `render`.
    animate: () => shell.wait(400),
  };
}

export const describeMove = ({ card }) => interpolate(gettext("Play the %(card)s"), { card });

export function summary(seat, table) {
  const count = table.view.points[seat];
  return interpolate(ngettext("%(count)s point", "%(count)s points", count), { count });
}

// A line for the log and for screen readers, or null.
export function describe(event, { name }) {
  const line = {
    played: gettext("%(name)s plays the %(card)s."),
    scored: gettext("%(name)s wins the round with the %(card)s."),
  }[event.type];
  return line ? interpolate(line, { name: name(event.seat), card: event.card }) : null;
}
