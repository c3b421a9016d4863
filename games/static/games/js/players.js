import { artUrl, h, icon, sprite } from "./dom.js";
import { gettext } from "./i18n.js";

const AVATARS = 24;

/** The class that sets `--seat` to a person's colour. Whoever chose no avatar has their seat's. */
export const colourOf = ({ seat, avatar: chosen }) => `seat-${(chosen ?? seat) % AVATARS}`;

export const staffMark = () =>
  h(
    "span",
    { class: "staff-mark", role: "img", "aria-label": gettext("Staff"), title: gettext("Staff") },
    icon("shield"),
  );

export function avatar({ kind, ...person }) {
  const own = colourOf(person);
  return sprite(artUrl("avatars.svg"), kind === "bot" ? "bot" : own, { class: ["avatar", own] });
}

/** Whether this device plays that seat. */
export const isMine = (table, seat) => (table?.you?.seats ?? [table?.you?.seat]).includes(seat);

const isAway = (seat, table) =>
  seat.kind !== "bot" && seat.present === false && !isMine(table, seat.seat);

function note(seat, table) {
  if (seat.left) return gettext("left");
  if (seat.stand_in) return gettext("bot is playing");
  if (seat.kind === "bot") return gettext("bot");
  if (isMine(table, seat.seat)) return seat.shared ? gettext("on this phone") : gettext("you");
  return isAway(seat, table) ? gettext("away") : null;
}

/** Avatar, name and state of one entry of `table.seats`. It scales with the font size. */
export function playerBadge(seat, table) {
  const remark = note(seat, table);
  return h(
    "span",
    { class: ["player", (seat.left || isAway(seat, table)) && "away"] },
    avatar(seat),
    h(
      "span",
      { class: "player-text" },
      h("span", { class: "player-name" }, seat.staff && staffMark(), h("bdi", {}, seat.name)),
      remark && [" ", h("span", { class: "player-note" }, remark)],
    ),
  );
}
