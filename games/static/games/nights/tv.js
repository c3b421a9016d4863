// The big screen: /n/{code}/tv/.

import { fill, h, pageData } from "../js/dom.js";
import { gettext, interpolate } from "../js/i18n.js";
import { avatar } from "../js/players.js";
import { watchNight } from "./feed.js";
import {
  hasResults,
  hereCount,
  part,
  podium,
  progress,
  redraw,
  roundName,
  tableCard,
} from "./parts.js";

// More than fits is shown a sheet at a time.
const SHEET_MS = 8000;
const MOST_TABLES = 20;
const MOST_NAMES = 80;
const MOST_ROWS = 16;
const MOST_ROWS_WITHOUT_QR = 22;

const { code, boards } = pageData("night-config");
const modules = new Map();
let night = null;
let live = [];
let turn = 0;
let cards = new Map();

function sheet(items, most) {
  const count = Math.ceil(items.length / most) || 1;
  const size = Math.ceil(items.length / count);
  const index = turn % count;
  return { shown: items.slice(index * size, (index + 1) * size), size, index, count };
}

/** Chooses the columns in which cells of this size, in em, get the largest letters. */
function fit(list, cells, { width, height, largest }) {
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
  let best = { size: 0 };
  for (let columns = 1; columns <= Math.max(cells, 1); columns++) {
    const rows = Math.ceil(cells / columns) || 1;
    const room = Math.min(list.clientWidth / columns / width, list.clientHeight / rows / height);
    const size = Math.min(room / rem, largest);
    if (size > best.size) best = { columns, size };
  }
  list.style.setProperty("--columns", best.columns);
  list.style.setProperty("--size", `${best.size}rem`);
}

function boardOf(game) {
  if (!modules.has(game)) {
    modules.set(game, null);
    import(boards[game]).then(
      (module) => modules.set(game, module) && draw(),
      () => modules.delete(game),
    );
  }
  return modules.get(game);
}

function liveCard(table, fresh) {
  const now = live.find((each) => each.code === table.code);
  const summary = now && boardOf(table.game)?.summary;
  const notes = table.seats.map((seat) =>
    seat.left ? null : summary?.(seat.seat, { ...table, ...now, result: null }),
  );
  const key = JSON.stringify([table, notes, now?.to_act]);
  const card =
    cards.get(key) ?? tableCard(table, { note: ({ seat }) => notes[seat], toAct: now?.to_act });
  fresh.set(key, card);
  return card;
}

function drawTables() {
  const list = part("tables");
  const { shown, size } = sheet(night.tables, MOST_TABLES);
  const seats = Math.max(...night.tables.map((table) => table.seats.length));
  fit(list, size, { width: 14, height: 1.4 * seats + 3, largest: 1.9 });
  const fresh = new Map();
  const wanted = shown.map((table) => liveCard(table, fresh));
  cards = fresh;
  // Only the cards that changed are replaced, so that the others' pictures do not blink.
  if (wanted.length !== list.children.length) return fill(list, wanted);
  for (const [index, old] of [...list.children].entries()) {
    if (old !== wanted[index]) old.replaceWith(wanted[index]);
  }
}

function drawArrivals() {
  const here = night.standings.filter(({ status }) => status === "present");
  const { shown, size } = sheet(here, MOST_NAMES);
  part("count").textContent = here.length ? hereCount(here.length) : gettext("Who will be first?");
  fit(part("names"), size, { width: 9, height: 2, largest: 2 });
  redraw(part("names"), shown, () =>
    shown.map(({ player, name }) =>
      h("li", { class: "line" }, avatar({ seat: player }), h("bdi", {}, name)),
    ),
  );
}

function drawStandings() {
  const { shown, index, count } = sheet(
    night.standings,
    part("invite").hidden ? MOST_ROWS_WITHOUT_QR : MOST_ROWS,
  );
  part("sheet").textContent =
    count > 1 ? interpolate(gettext("%(page)s of %(count)s"), { page: index + 1, count }) : "";
  redraw(part("rows"), shown, () =>
    shown.map(({ rank, name, points }) =>
      h(
        "li",
        { class: ["line", rank === 1 && "leader"] },
        h("span", { class: "rank num" }, rank),
        h("bdi", {}, name),
        h("b", { class: "num" }, points),
      ),
    ),
  );
}

function roundLine(ended) {
  if (ended || !night.round) return "";
  return night.paused
    ? h("span", { class: "tag warn" }, gettext("Clocks paused"))
    : progress(night);
}

function draw() {
  if (!night) return;
  const ended = night.status === "ended";
  const seated = !ended && night.tables.length > 0;
  part("name").textContent = night.name;
  part("round").textContent = seated ? roundName(night.round) : "";
  fill(part("progress"), roundLine(ended));
  part("arrivals").hidden = ended || seated;
  part("tables").hidden = !seated;
  part("invite").hidden = ended;
  part("podium").hidden = !ended;
  part("standings").hidden = !hasResults(night);
  if (ended) redraw(part("podium"), night.standings, () => podium(night));
  else if (seated) drawTables();
  else drawArrivals();
  drawStandings();
}

async function stayAwake() {
  if (!document.hidden) await navigator.wakeLock?.request().catch(() => {});
}

document.addEventListener("visibilitychange", stayAwake);
stayAwake();
setInterval(() => {
  turn++;
  draw();
}, SHEET_MS);
watchNight(
  code,
  (latest, moments) => {
    // New standings, and the podium, begin with the leaders.
    if (latest.status !== night?.status || latest.round?.status !== night?.round?.status) turn = 0;
    [night, live] = [latest, moments];
    draw();
  },
  { query: "?live=1&spectate=1" },
);
