// The scores, as a race to the goal, and the line that says what stage the match is at.

import { h, icon } from "../games/js/dom.js";
import { gettext, interpolate, ngettext } from "../games/js/i18n.js";
import { colourOf, playerBadge } from "../games/js/players.js";
import { picture } from "./die.js";
import { oneLiner } from "./words.js";

/** The seats that share each score, in the order of a round. */
function sides({ scores, teams, first_seat }) {
  const count = teams ? scores.length / 2 : scores.length;
  return Array.from({ length: count }, (_, place) => {
    const seat = (first_seat + place) % count;
    return teams ? [seat, seat + count] : [seat];
  });
}

function remark(view, seats) {
  if (view.phase === "race" || view.phase === "over") return null;
  const brains = seats.map((seat) => view.needs[seat]).find((need) => need !== null);
  return brains && interpolate(gettext("needs %(brains)s"), { brains });
}

function lane(table, view, seats) {
  const score = view.scores[seats[0]];
  const playing = seats.includes(view.to_play[0]);
  const atRisk = playing ? view.brains : 0;
  const length = Math.max(view.goal, ...view.scores, score + atRisk);
  const needs = remark(view, seats);
  const gone = seats.every((seat) => view.left.includes(seat));
  const badge = (seat) =>
    h(
      "span",
      { class: ["lane-player", seat === view.to_play[0] && "up"] },
      playerBadge({ ...table.seats[seat], left: view.left.includes(seat) }, table),
      view.phase === "over" &&
        table.seats[seat].outcome === "won" &&
        h("span", { class: "lane-won", role: "img", "aria-label": gettext("Won") }, icon("crown")),
    );
  return h(
    "li",
    { class: ["lane", colourOf(table.seats[seats[0]]), gone && "gone"], "aria-current": playing },
    h("span", { class: "lane-players" }, seats.map(badge)),
    h(
      "span",
      { class: "lane-track", vars: { banked: score / length, risked: atRisk / length, length } },
      needs && h("span", { class: "lane-needs" }, needs),
    ),
    h("b", { class: "lane-score" }, score),
    h("span", { class: "visually-hidden" }, ngettext("brain", "brains", score)),
  );
}

export function race(table, view) {
  const lanes = sides(view).map((seats) => lane(table, view, seats));
  const size = lanes.length > 6 ? "crowd" : lanes.length > 3 ? "group" : "few";
  const props = { class: ["race", size, view.teams && "teams"], "aria-label": gettext("Scores") };
  return h("ol", props, lanes);
}

export const phaseName = (phase) =>
  ({
    last_round: gettext("Last round!"),
    tiebreak: gettext("Tiebreak!"),
    roll_off: gettext("Roll-off!"),
    over: gettext("Final scores"),
  })[phase];

function aim(table, view) {
  const [seat] = view.to_play;
  if (seat === undefined) return null;
  if (view.phase === "race") return oneLiner(gettext("Race to %(goal)s brains"), view);
  const values = { name: table.seats[seat].name, brains: view.needs[seat] };
  return oneLiner(
    view.to_play.length > 1
      ? gettext("%(name)s needs %(brains)s to lead")
      : gettext("%(name)s needs %(brains)s to win"),
    values,
  );
}

export function phaseLine(table, view) {
  const title = phaseName(view.phase) ?? interpolate(gettext("Round %(round)s"), view);
  return h(
    "p",
    { class: "phase", "data-phase": view.phase },
    h("b", {}, title),
    " ",
    aim(table, view),
    view.phase === "race" && picture("brain"),
  );
}
