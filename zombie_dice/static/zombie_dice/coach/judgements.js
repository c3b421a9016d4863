// The review's words and marks for a move and for a player.

import { h } from "../../games/js/dom.js";
import { gettext, interpolate, ngettext } from "../../games/js/i18n.js";
import { dieElement } from "../die.js";
import { chance, points } from "./bars.js";
import { flagOf } from "./chart.js";

// Smaller swings than this, in win chance, are not worth a remark.
const NOTICEABLE_LUCK = 0.05;

export function gradeTag(move) {
  if (move.automatic) return h("span", { class: "tag" }, gettext("Played for them"));
  const [tone, name] = {
    forced: [],
    best: ["good", gettext("Best move")],
    good: [null, gettext("Close")],
    inaccuracy: ["warn", gettext("Inaccuracy")],
    mistake: ["bad", gettext("Mistake")],
    blunder: ["bad", gettext("Blunder")],
  }[move.grade];
  const cost = move.cost > 0 && ` ${points(-move.cost, "always")}`;
  const flag = flagOf(move) && h("span", { "aria-hidden": true }, flagOf(move));
  return name && h("span", { class: ["tag", tone] }, flag, name, cost);
}

export const diceOf = (move) =>
  move.dice.length > 0 &&
  h(
    "span",
    { class: "dice-row" },
    move.dice.map(({ die, face }) => dieElement(die, face)),
  );

const brainCount = (count) =>
  interpolate(ngettext("%(count)s brain", "%(count)s brains", count), { count });

export function decision(move) {
  if (move.grade === "forced") return gettext("First roll.");
  const count = move.shotgun_total;
  const text = {
    roll: gettext("Rolled with %(brains)s and %(shotguns)s."),
    bus: gettext("Rode the bus with %(brains)s and %(shotguns)s."),
    stop: gettext("Stopped with %(brains)s and %(shotguns)s."),
  }[move.move];
  return interpolate(text, {
    brains: brainCount(move.brains),
    shotguns: interpolate(ngettext("%(count)s shotgun", "%(count)s shotguns", count), { count }),
  });
}

export function outcome(move) {
  if (move.ended === "busted") return gettext("Bust!");
  if (move.ended !== "banked" || move.move === "stop") return null;
  return interpolate(gettext("Banked %(brains)s."), { brains: brainCount(move.brains_after) });
}

export const luckOf = (move) =>
  move.move !== "stop" &&
  h(
    "span",
    {
      class: [
        "luck",
        move.luck >= NOTICEABLE_LUCK && "up",
        move.luck <= -NOTICEABLE_LUCK && "down",
      ],
    },
    interpolate(gettext("Luck %(points)s"), { points: points(move.luck) }),
  );

function summary({ decisions, cost, luck }) {
  let play = gettext("A few choices to look at.");
  if (decisions === 0) play = gettext("No choices to make.");
  else if (cost === 0) play = gettext("Perfect play!");
  else if (cost < 0.03) play = gettext("Very sharp play.");
  else if (cost >= 0.15) play = gettext("Some costly choices.");
  let dice = gettext("The dice were about average.");
  if (luck >= 2 * NOTICEABLE_LUCK) dice = gettext("The dice were kind.");
  else if (luck <= -2 * NOTICEABLE_LUCK) dice = gettext("The dice were cruel.");
  return `${play} ${dice}`;
}

/** How a player got from their chance at the start to the result. */
export function account(seat) {
  const row = (name, value, change) =>
    h(
      "div",
      { class: change < 0 && "down", vars: { size: Math.min(Math.abs(change ?? 0), 1) } },
      h("dt", {}, name),
      h("dd", {}, h("span", { class: change !== undefined && "swing" }), h("b", {}, value)),
    );
  const swing = (name, change) => row(name, points(change), change);
  const counts = [
    [
      seat.inaccuracies,
      "warn",
      ngettext("%(n)s inaccuracy", "%(n)s inaccuracies", seat.inaccuracies),
    ],
    [seat.mistakes, "bad", ngettext("%(n)s mistake", "%(n)s mistakes", seat.mistakes)],
    [seat.blunders, "bad", ngettext("%(n)s blunder", "%(n)s blunders", seat.blunders)],
  ];
  const best = interpolate(gettext("%(best)s of %(all)s best moves"), {
    best: seat.best_moves,
    all: seat.decisions,
  });
  return [
    h("p", {}, summary(seat)),
    h(
      "dl",
      { class: "account" },
      row(gettext("At the start"), chance(seat.start)),
      swing(gettext("Own dice"), seat.luck),
      swing(gettext("Own choices"), -seat.cost),
      swing(gettext("The others"), seat.others),
      row(gettext("At the end"), chance(seat.end)),
    ),
    h(
      "p",
      { class: "row" },
      seat.decisions > 0 && h("span", { class: "tag good" }, best),
      counts.map(
        ([n, tone, text]) => n > 0 && h("span", { class: ["tag", tone] }, interpolate(text, { n })),
      ),
    ),
  ];
}
