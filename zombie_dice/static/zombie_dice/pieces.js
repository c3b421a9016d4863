// The turn in progress: the newest roll, the three trays, the cup and the odds.

import { h, mascot } from "../games/js/dom.js";
import { gettext, interpolate, ngettext, percent } from "../games/js/i18n.js";
import { dieElement, dieName, picture } from "./die.js";
import { oneLiner } from "./words.js";

const spread = (heap) => Object.entries(heap ?? {}).flatMap(([die, n]) => Array(n).fill(die));
const repeat = (count, make) => Array.from({ length: Math.max(count, 0) }, make);

function caption(table, roll) {
  if (!roll) return gettext("Three dice, and an appetite…");
  const values = { name: table.seats[roll.seat].name, brains: roll.brains };
  const texts = {
    busted: roll.brains
      ? ngettext("%(name)s drops %(brains)s brain", "%(name)s drops %(brains)s brains", roll.brains)
      : gettext("%(name)s had nothing to lose"),
    banked: ngettext(
      "%(name)s banks %(brains)s brain",
      "%(name)s banks %(brains)s brains",
      roll.brains,
    ),
    forfeited: gettext("%(name)s shuffled off"),
  };
  return oneLiner(texts[roll.ended] ?? gettext("%(name)s rolls"), values);
}

function effects(view) {
  const tag = (art, text) => h("li", { class: "tag" }, art && picture(art), text);
  const count = spread(view.set_aside).length;
  const tags = [
    view.helmet && tag("helmet", gettext("4 to bust")),
    view.drink && tag("energy_drink", gettext("Green can't run")),
    view.on_bus && tag("bus", gettext("On the bus")),
    count > 0 && tag("footsteps", interpolate(gettext("%(count)s aside"), { count })),
  ].filter(Boolean);
  return tags.length > 0 && h("ul", { class: "effects" }, tags);
}

/** The roll stays up after its turn has ended, with a stamp that says how. */
export function felt(table, view) {
  const roll = view.last_roll;
  const stamp = { busted: gettext("Bust!"), banked: gettext("Safe!") }[roll?.ended];
  const dice = roll?.dice.map(({ die, face, counts_as }, place) =>
    h(
      "span",
      { class: "thrown", vars: { place } },
      dieElement(die, face),
      counts_as && h("span", { class: "counts-as" }, picture(counts_as)),
    ),
  );
  return h(
    "div",
    { class: "felt", "data-ended": roll?.ended },
    h("p", { class: "felt-caption" }, caption(table, roll)),
    h("div", { class: "felt-dice" }, dice ?? mascot("happy")),
    stamp ? h("p", { class: "stamp" }, stamp) : effects(view),
  );
}

function brainFace(view, die) {
  const worth = view.rescuable?.[die];
  // Santa lies among the brains beyond rescue only with his gift of two.
  return worth === 2 || (die === "santa" && !worth) ? "double_brain" : "brain";
}

function tray(name, title, count, contents) {
  return h(
    "div",
    { class: ["tray", `tray-${name}`] },
    h("p", { class: "tray-title" }, title, " ", h("b", {}, count)),
    h("div", { class: "tray-dice", vars: { count: Math.max(contents.length, 2) } }, contents),
  );
}

export function trays(view) {
  const placed = (die, face) => h("span", { "data-die": die }, dieElement(die, face));
  const brains = spread(view.brain_dice).map((die) => placed(die, brainFace(view, die)));
  const footsteps = spread(view.footsteps).map((die) => placed(die, "footsteps"));
  const shotguns = spread(view.shotguns).map((die) => placed(die, "shotgun"));
  const { shotgun_total: total, shotgun_limit: limit } = view;
  return h(
    "div",
    { class: ["trays", total >= limit - 1 && view.phase !== "roll_off" && "in-danger"] },
    tray("brain", gettext("Brains"), view.brains, brains),
    tray("footsteps", gettext("Footsteps"), footsteps.length, footsteps),
    tray("shotgun", gettext("Shotguns"), `${total}/${limit}`, [
      ...shotguns,
      // The bus's shots, and the second barrel of a double, leave no die behind.
      ...repeat(total - shotguns.length, () => h("span", {}, picture("shotgun"))),
      ...repeat(limit - total, () => h("span", { class: "vacant" })),
    ]),
  );
}

export function cup(view) {
  const kinds = Object.entries(view.cup).map(([die, count]) =>
    h(
      "li",
      { class: !count && "none-left", "data-die": die },
      picture(die),
      h("span", { class: "cup-name" }, dieName(die)),
      " ",
      h("b", {}, count),
    ),
  );
  const title = view.cup_short ? gettext("Cup is low: brain dice go back") : gettext("In the cup");
  return h(
    "div",
    { class: ["cup", kinds.length > 3 && "with-heroes"] },
    h("p", { class: "tray-title" }, title),
    h("div", { class: "cup-contents" }, picture("cup"), h("ul", {}, kinds)),
  );
}

export function odds({ bust_chance: chance, bus_bust_chance: byBus, phase }) {
  if (chance === null || phase === "over") return null;
  const level = chance >= 0.45 ? "high" : chance >= 0.2 ? "middling" : "low";
  return h(
    "div",
    { class: ["odds", level], vars: { chance } },
    h("p", { class: "tray-title" }, gettext("Bust chance")),
    h("b", { class: "odds-figure" }, percent(chance, 1)),
    h("span", { class: "odds-meter" }),
    typeof byBus === "number" &&
      h(
        "p",
        { class: "odds-bus" },
        interpolate(gettext("By bus %(chance)s"), { chance: percent(byBus, 1) }),
      ),
  );
}
