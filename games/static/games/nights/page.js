// The player's page: /n/{code}/.

import { h, mascot, pageData } from "../js/dom.js";
import { gettext, interpolate } from "../js/i18n.js";
import { announce, confirmDialog } from "../js/notify.js";
import { goToTable, myTable, watchNight } from "./feed.js";
import {
  hasResults,
  hereCount,
  part,
  podium,
  redraw,
  roundName,
  send,
  tableCard,
  watchLink,
} from "./parts.js";
import { myStanding, situation } from "./waiting.js";

let night = pageData("night");
let announced = null;

function youCard() {
  const { mood, title, text, action } = situation(night);
  if (announced && announced !== title) announce(title);
  announced = title;
  const { name, family } = night.you ?? {};
  const who = family
    ? interpolate(gettext("Playing as %(name)s, with the family %(family)s."), { name, family })
    : interpolate(gettext("Playing as %(name)s."), { name });
  return [
    h(
      "div",
      { class: "page-intro" },
      mascot(mood),
      h("div", {}, h("h2", {}, title), text && h("p", {}, text)),
    ),
    action,
    name && h("p", { class: "muted" }, who, " ", myStanding(night)),
    !night.round && h("p", {}, h("span", { class: "tag good" }, hereCount(night.present))),
  ];
}

const standingRow = (row) =>
  h(
    "tr",
    { class: row.player === night.you?.player && "mine" },
    h("td", { class: "num" }, row.rank),
    h(
      "th",
      { scope: "row" },
      h("bdi", {}, row.name),
      row.final_place !== null && [" ", h("span", { class: "tag warn" }, gettext("final"))],
    ),
    h("td", { class: "num" }, row.wins),
    h("td", { class: "num" }, row.points),
  );

function tableCards() {
  const mine = myTable(night);
  return [mine, ...night.tables.filter((table) => table !== mine)]
    .filter(Boolean)
    .map((table) =>
      tableCard(table, { mine: table === mine, footer: table !== mine && watchLink(table) }),
    );
}

function draw(latest) {
  night = latest;
  const { you, round, tables, standings, your_table, status } = night;
  const ended = status === "ended";
  part("name").textContent = night.name;
  part("check-in").hidden = ended || !!you;
  part("you").hidden = !you && !your_table;
  part("podium").hidden = !ended;
  part("standings").hidden = !hasResults(night);
  part("seating").hidden = ended || !round;
  part("leave").hidden = ended || !["present", "away"].includes(you?.status);
  part("round").textContent = round ? roundName(round) : "";
  const mine = [you, myTable(night), status, round?.number ?? night.present, myStanding(night)];
  if (!part("you").hidden) redraw(part("you"), mine, youCard);
  if (ended) redraw(part("podium"), standings, () => podium(night));
  redraw(part("rows"), [standings, you], () => standings.map(standingRow));
  redraw(part("tables"), [tables, your_table], tableCards);
  goToTable(night);
}

part("leave").addEventListener("click", async () => {
  const question = myTable(night)
    ? gettext("Go home and give up your seat? Your points stay.")
    : gettext("Go home? Your points stay.");
  if (await confirmDialog(question, gettext("Check out"))) send(night.code, "check-out");
});

draw(night);
watchNight(night.code, draw);
