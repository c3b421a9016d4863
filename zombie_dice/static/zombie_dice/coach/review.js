// The review page: a chart to scrub through, each player's luck and skill, and every move.

import { fill, h, icon, pageData } from "../../games/js/dom.js";
import { gettext, interpolate, listOf } from "../../games/js/i18n.js";
import { avatar, playerBadge } from "../../games/js/players.js";
import { chance, moveBars } from "./bars.js";
import { createChart, flagOf } from "./chart.js";
import { account, decision, diceOf, gradeTag, luckOf, outcome } from "./judgements.js";

const KEY_MOMENTS = 3;

const { review, players, teams, you } = pageData("review");
const { moves, seats } = review;
const part = (id) => document.getElementById(id);

const sides = players.slice(0, teams ? players.length / 2 : undefined).map(({ seat }) => seat);
const members = (side) => players.filter(({ seat }) => seat % sides.length === side);
const sideName = (side) => listOf(members(side).map(({ name }) => name));
// Partners have the same chance, unless one of them has left.
const bySide = (chances) =>
  sides.map((side) => Math.max(...members(side).map(({ seat }) => chances[seat])));
const series = [seats.map(({ start }) => start), ...moves.map((move) => move.win_chances)].map(
  bySide,
);
// A match that ended with a leaver has its result after the last move.
const end = bySide(seats.map((seat) => seat.end));
if (end.some((share, side) => share !== series[series.length - 1][side])) series.push(end);

const roundName = (round) => interpolate(gettext("Round %(round)s"), { round });
const chart = createChart(series, moves, show);
const slider = h("input", {
  type: "range",
  min: 0,
  max: series.length - 1,
  "aria-label": gettext("Move"),
  oninput: () => show(slider.valueAsNumber),
});

function moment(step) {
  const move = moves[step - 1];
  if (!move) {
    return h("p", {}, step ? gettext("The match is over.") : gettext("Before the first roll."));
  }
  const scores = sides.map((side) => move.scores[side]).join(" – ");
  return [
    h("div", { class: "spread" }, playerBadge(players[move.seat]), gradeTag(move)),
    h("p", { class: "muted small" }, `${roundName(move.round)} · ${scores}`),
    h("p", {}, decision(move)),
    move.grade !== "forced" && moveBars(move.win_chance, move.best),
    h("p", { class: "row" }, diceOf(move), outcome(move), " ", luckOf(move)),
  ];
}

function show(wanted) {
  const step = Math.min(Math.max(wanted, 0), series.length - 1);
  const move = moves[step - 1];
  const chances = sides.map((side) => `${sideName(side)} ${chance(series[step][side])}`);
  const said = move ? `${players[move.seat].name}: ${decision(move)} ` : "";
  slider.value = step;
  part("replay").hash = move ? `v${move.version}` : "";
  slider.setAttribute("aria-valuetext", said + listOf(chances));
  chart.point(step);
  fill(
    part("legend"),
    sides.map((side) =>
      h(
        "li",
        { class: `seat-${side}` },
        avatar(players[side]),
        h("bdi", {}, sideName(side)),
        h("b", {}, chance(series[step][side])),
      ),
    ),
  );
  fill(part("moment"), moment(step));
}

function moveRow(move, { named = false } = {}) {
  const open = () => {
    show(moves.indexOf(move) + 1);
    slider.focus({ preventScroll: true });
    part("story").scrollIntoView();
  };
  const who =
    named && h("b", {}, h("bdi", {}, players[move.seat].name), ` · ${roundName(move.round)}`);
  return h(
    "li",
    {},
    h(
      "button",
      { type: "button", class: "move-row", onclick: open },
      avatar(players[move.seat]),
      h(
        "span",
        { class: "move-text" },
        who || h("bdi", { class: "visually-hidden" }, players[move.seat].name),
        h("span", {}, decision(move), " ", outcome(move)),
        h("span", { class: "row" }, diceOf(move), luckOf(move), gradeTag(move)),
      ),
    ),
  );
}

const largest = (list, size) => [...list].sort((a, b) => size(b) - size(a)).slice(0, KEY_MOMENTS);

function keyMoments(id, list, otherwise) {
  const rows = list.map((move) => moveRow(move, { named: true }));
  fill(part(id), rows.length ? h("ol", { class: "list" }, rows) : h("p", {}, otherwise));
}

function everyMove() {
  const rounds = new Map();
  for (const move of moves) {
    if (!rounds.has(move.round)) rounds.set(move.round, []);
    rounds.get(move.round).push(move);
  }
  return [...rounds].map(([round, played]) => [
    h("h3", {}, roundName(round)),
    h(
      "ol",
      { class: "list" },
      played.map((move) => moveRow(move)),
    ),
  ]);
}

function stepButton(name, label, by) {
  const onclick = () => show(slider.valueAsNumber + by);
  const props = { type: "button", class: "button icon-only", "aria-label": label, onclick };
  return h("button", props, icon(name));
}

// A player sees their own slips first.
const costliest = largest(moves.filter(flagOf), (move) => move.cost + (move.seat === you));
const swings = largest(
  moves.filter((move) => move.luck),
  (move) => Math.abs(move.luck),
);

fill(part("chart"), chart.element);
fill(
  part("scrubber"),
  stepButton("back", gettext("Previous move"), -1),
  slider,
  stepButton("next", gettext("Next move"), 1),
);
fill(
  part("accounts"),
  seats.map((seat) =>
    h(
      "section",
      { class: "card stack" },
      h("h3", {}, playerBadge(players[seat.seat])),
      account(seat),
    ),
  ),
);
keyMoments("costliest", costliest, gettext("Nobody put a foot wrong."));
keyMoments("swings", swings, gettext("No dice were rolled."));
part("all").addEventListener("toggle", () => fill(part("moves"), everyMove()), { once: true });
show(moves.indexOf(costliest[0] ?? swings[0]) + 1);
