import { secondsSince } from "./clock.js";
import { h, ICONS, icon, sprite } from "./dom.js";
import { duration, gettext, interpolate } from "./i18n.js";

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
  return sprite(ICONS, kind === "bot" ? "robot" : own, { class: ["avatar", own] });
}

/** Whether this device plays that seat. */
export const isMine = (table, seat) => (table?.you?.seats ?? [table?.you?.seat]).includes(seat);

/** A reload, or a phone that is still on its way to the table, is no news. */
export const AWAY_GRACE_SECONDS = 10;

const isAway = (seat, table) =>
  seat.kind !== "bot" && seat.present === false && !isMine(table, seat.seat);

const isMissed = (since) => !since || secondsSince(since) >= AWAY_GRACE_SECONDS;

function awayFor(since) {
  if (!isMissed(since)) return "";
  return interpolate(gettext("away %(time)s"), { time: duration(secondsSince(since)) });
}

function awayNote({ away_since: since }) {
  return since ? h("span", { "data-away-since": since }, awayFor(since)) : gettext("away");
}

/** Brings every badge's time away up to date, without redrawing what is around it. */
export function countTimeAway() {
  for (const node of document.querySelectorAll("[data-away-since]")) {
    node.textContent = awayFor(node.dataset.awaySince);
    node.closest(".player").classList.toggle("away", !!node.textContent);
  }
}

function note(seat, table) {
  // Whoever goes once they are beaten, or once it is over, has walked out of nothing.
  if (seat.outcome ? seat.outcome === "left" : seat.left && !seat.beaten) return gettext("left");
  if (seat.played_for) return gettext("missed most moves");
  if (seat.left) return null;
  if (seat.stand_in) return gettext("bot is playing");
  if (seat.kind === "bot") return gettext("bot");
  if (isMine(table, seat.seat)) return seat.shared ? gettext("on this phone") : gettext("you");
  return isAway(seat, table) ? awayNote(seat) : null;
}

/** A seat as a result shows it: by then it is no matter who has gone, or had a stand-in. */
export const inResult = (seat) => ({ ...seat, present: true, stand_in: false });

/** Avatar, name and state of one entry of `table.seats`. It scales with the font size. */
export function playerBadge(seat, table) {
  const remark = note(seat, table);
  const missed = isAway(seat, table) && isMissed(seat.away_since);
  return h(
    "span",
    { class: ["player", (seat.left || missed) && "away"] },
    avatar(seat),
    h(
      "span",
      { class: "player-text" },
      h("span", { class: "player-name" }, seat.staff && staffMark(), h("bdi", {}, seat.name)),
      remark && [" ", h("span", { class: "player-note" }, remark)],
    ),
  );
}
