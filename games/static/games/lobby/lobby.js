// The front page's live lists.

import { getAll } from "../js/api.js";
import { fill, h, pageData } from "../js/dom.js";
import { gettext, interpolate, listOf, ngettext } from "../js/i18n.js";
import { avatar } from "../js/players.js";
import { LiveSocket } from "../js/socket.js";

const MOST_AVATARS = 4;
// Private tables and turns are not in the lobby's feed.
const MY_TABLES_MS = 5000;

const { names, signedIn } = pageData("lobby-config");
const plainTitle = document.title;
const part = (id) => document.getElementById(id);
let open = null;
let mine = [];
let drawn = "";

function row(table, state, action, tone) {
  return h(
    "li",
    {},
    h(
      "a",
      { class: "table-row", href: `/t/${table.code}/`, "data-key": table.code },
      h("span", { class: "faces" }, table.seats.slice(0, MOST_AVATARS).map(avatar)),
      h(
        "span",
        { class: "about" },
        h("b", {}, names[table.game] ?? table.game),
        " ",
        h("span", { class: "who muted small" }, listOf(table.seats.map(({ name }) => name))),
        " ",
        h("span", { class: "small" }, state),
      ),
      " ",
      h("span", { class: ["button", tone] }, action),
    ),
  );
}

const freeSeats = (table) =>
  table.status === "waiting" && !table.night ? table.max_players - table.seats.length : 0;

function state(table) {
  const count = freeSeats(table);
  if (count)
    return interpolate(ngettext("%(count)s free seat", "%(count)s free seats", count), { count });
  if (table.status === "waiting") return gettext("About to start");
  return gettext("Playing now");
}

function myRow(table) {
  if (table.your_turn) return row(table, gettext("Your turn!"), gettext("Play"), "primary");
  const name = table.seats[table.to_act]?.name;
  return row(
    table,
    name ? interpolate(gettext("%(name)s's turn"), { name }) : state(table),
    gettext("Return"),
  );
}

const openRow = (table) =>
  freeSeats(table)
    ? row(table, state(table), gettext("Join"), "accent")
    : row(table, state(table), gettext("Watch"));

function draw() {
  const others = (open ?? []).filter(({ code }) => !mine.some((table) => table.code === code));
  others.sort((one, other) => !!freeSeats(other) - !!freeSeats(one));
  // Redrawing under a finger would lose the tap.
  const picture = JSON.stringify([open && others, mine], (key, value) =>
    key === "version" ? undefined : value,
  );
  if (picture === drawn) return;
  drawn = picture;
  part("mine").hidden = !mine.length;
  part("no-tables").hidden = !open || others.length > 0;
  fill(part("my-tables"), mine.map(myRow));
  fill(part("open-tables"), others.map(openRow));
  document.title = mine.some((table) => table.your_turn)
    ? `▶ ${gettext("Your turn!")} · ${plainTitle}`
    : plainTitle;
}

async function refreshMine() {
  try {
    mine = (await getAll("me/tables/")).filter(({ status }) => status !== "finished");
    draw();
  } catch (problem) {
    // The socket's banner already tells of a lost link.
    if (problem.status === 401) return;
  }
  setTimeout(refreshMine, MY_TABLES_MS);
}

new LiveSocket("/ws/v1/lobby/", {
  onMessage(message) {
    if (message.type !== "lobby") return;
    open = message.tables;
    draw();
  },
});
if (signedIn) refreshMine();
