import { fill, h, icon } from "../js/dom.js";
import { gettext, interpolate, ngettext } from "../js/i18n.js";
import { playerBadge } from "../js/players.js";

export const freeSeats = (table) => table.max_players - table.seats.length;

/** The people who are waiting, and how much room is left. `extra(seat)` adds to a row. */
export function drawSeats(list, table, extra = () => null) {
  const free = freeSeats(table);
  fill(
    list,
    table.seats.map((seat) =>
      h(
        "li",
        {},
        playerBadge(seat, table),
        seat.seat === table.host &&
          h("span", { class: "tag warn" }, icon("crown"), gettext("Host")),
        extra(seat),
      ),
    ),
    free > 0 &&
      h(
        "li",
        { class: "free" },
        interpolate(ngettext("%(count)s free seat", "%(count)s free seats", free), { count: free }),
      ),
  );
}

/** What the table is waiting for. */
export function waitingFor(table) {
  const count = table.min_players - table.seats.length;
  if (count > 0) {
    return interpolate(
      ngettext("Waiting for %(count)s more player…", "Waiting for %(count)s more players…", count),
      { count },
    );
  }
  if (table.you?.is_host) return gettext("Start when everyone is here.");
  const name = table.seats[table.host]?.name;
  return name
    ? interpolate(gettext("Waiting for %(name)s to start…"), { name })
    : gettext("The match starts soon…");
}
