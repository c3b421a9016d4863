// The calculator page: tap in the dice on a real table, and the analysis route judges them.

import { post } from "../../games/js/api.js";
import { fill, h, icon, pageData } from "../../games/js/dom.js";
import { gettext, interpolate, ngettext } from "../../games/js/i18n.js";
import { avatar } from "../../games/js/players.js";
import { preference, setPreference } from "../../games/js/prefs.js";
import { dieElement, dieName, faceName, picture } from "../die.js";
import { chance, moveBars } from "./bars.js";
import { newGame, newTurn, Position } from "./position.js";

const definitions = pageData("dice-definitions");
const { mostPlayers, mostBrains, diceInARoll } = definitions;
const optionsForm = document.getElementById("options");
const part = (id) => document.getElementById(id);

const saved = preference("dice-calculator", {});
let entry = { ...newGame(), ...saved.entry };
let asked = 0;

function readOptions() {
  const data = new FormData(optionsForm);
  return {
    goal: Number(data.get("option-goal")),
    ending: data.get("option-ending"),
    tiebreak: data.get("option-tiebreak"),
    expansions: data.getAll("option-expansions"),
  };
}

function restoreOptions(options) {
  for (const input of optionsForm.querySelectorAll("input")) {
    const value = options[input.name.replace("option-", "")];
    if (input.type === "number") input.value = value;
    else input.checked = [value].flat().includes(input.value);
  }
}

function change(changes) {
  entry = { ...entry, ...changes };
  const options = readOptions();
  const position = new Position(entry, options, definitions);
  setPreference("dice-calculator", { entry, options });
  drawPlayers();
  drawDice(position);
  drawExtras(position);
  ask(position, options);
}

const button = (key, props, ...children) =>
  h("button", { type: "button", class: "button", "data-key": key, ...props }, children);

// Not `disabled`, which would drop the keyboard's focus in the middle of a run of presses.
const pressable = (allowed, action) => ({
  "aria-disabled": !allowed,
  onclick: () => allowed && action(),
});

function stepper(key, label, value, set, least = 0) {
  const step = (sign, name, by) =>
    button(
      `${key}${sign}`,
      {
        class: "button icon-only",
        "aria-label": interpolate(name, { label }),
        ...pressable(value + by >= least && value + by <= mostBrains, () => set(value + by)),
      },
      sign,
    );
  return h(
    "span",
    { class: "stepper", role: "group", "aria-label": label },
    step("−", gettext("%(label)s: one less"), -1),
    h("b", { "data-value": key }, value),
    step("+", gettext("%(label)s: one more"), 1),
  );
}

function drawPlayers() {
  const { scores, seat } = entry;
  const rows = scores.map((score, place) => {
    const name = interpolate(gettext("Player %(number)s"), { number: place + 1 });
    const turn = h("input", {
      type: "radio",
      name: "seat",
      checked: place === seat,
      "data-key": `seat-${place}`,
      onchange: () => change({ seat: place }),
    });
    const setScore = (value) => change({ scores: scores.map((s, p) => (p === place ? value : s)) });
    return h(
      "div",
      { class: "score-row" },
      h("label", { class: "check" }, turn, avatar({ seat: place }), name),
      stepper(`score-${place}`, name, score, setScore),
    );
  });
  const more = () => change({ scores: [...scores, 0] });
  const fewer = () =>
    change({ scores: scores.slice(0, -1), seat: Math.min(seat, scores.length - 2) });
  fill(
    part("players"),
    rows,
    h(
      "div",
      { class: "row fill-row" },
      button("more", pressable(scores.length < mostPlayers, more), gettext("Add a player")),
      button("fewer", pressable(scores.length > 2, fewer), gettext("Remove one")),
    ),
  );
}

function dieButton(key, { die, face }, label, props) {
  const aside = face === "aside";
  const shown = aside ? gettext("footsteps set aside") : faceName(face);
  return button(
    key,
    {
      class: ["die-button", aside && "aside"],
      "aria-label": interpolate(label, { die: dieName(die), face: shown }),
      ...props,
    },
    picture(die, aside ? "footsteps" : face),
    aside && h("small", {}, gettext("aside")),
  );
}

function drawDice(position) {
  const { dice, box } = position;
  const kinds = Object.keys(box);
  const choice = (die, face) =>
    dieButton(
      `add-${die}-${face}`,
      { die, face },
      gettext("Add %(die)s: %(face)s"),
      pressable(position.inCup(die) > 0, () => change({ dice: [...dice, { die, face }] })),
    );
  fill(
    part("palette"),
    kinds.map((die) =>
      h(
        "div",
        { class: "palette-row" },
        position.faces(die).map((face) => choice(die, face)),
      ),
    ),
  );

  const takeBack = (rolled, place) =>
    dieButton(`remove-${place}`, rolled, gettext("Take back %(die)s: %(face)s"), {
      onclick: () => {
        change({ dice: dice.filter((other) => other !== rolled) });
        if (!part("tray").contains(document.activeElement)) part("tray").focus();
      },
    });
  fill(
    part("tray"),
    dice.length ? dice.map(takeBack) : h("p", { class: "muted" }, gettext("No dice yet.")),
  );
  fill(
    part("cup"),
    kinds.map((die) => h("span", {}, dieElement(die), ` ${position.inCup(die)}`)),
  );
}

const labelled = (label, control) => h("div", { class: "score-row" }, label, control);

function busControls(position) {
  const states = {
    waiting: gettext("Not taken"),
    riding: gettext("On it"),
    gone: gettext("Got off"),
  };
  const radio = (bus) =>
    h("input", {
      type: "radio",
      name: "bus",
      checked: entry.bus === bus,
      "data-key": `bus-${bus}`,
      onchange: () => change({ bus }),
    });
  const label = gettext("Shotguns from the bus");
  const set = (busShotguns) => change({ busShotguns });
  return [
    h(
      "fieldset",
      { class: "choices" },
      h("legend", {}, gettext("The bus")),
      Object.entries(states).map(([bus, name]) => h("label", {}, radio(bus), name)),
    ),
    position.rodeBus && labelled(label, stepper("bus-shots", label, entry.busShotguns, set)),
  ];
}

function drawExtras(position) {
  const { dice, brains } = position;
  const { scores, seat } = entry;
  const label = position.hasBus
    ? gettext("Brains from the bus, or back in the cup")
    : gettext("Brains back in the cup");
  const set = (otherBrains) => change({ otherBrains });
  const refill = () => {
    const kept = dice.filter((rolled) => !position.brainsOn(rolled) && rolled.face !== "aside");
    change({ dice: kept, otherBrains: brains });
  };
  const pass = (banked) => () =>
    change({
      ...newTurn(),
      scores: scores.map((s, place) => (place === seat ? Math.min(s + banked, mostBrains) : s)),
      seat: (seat + 1) % scores.length,
    });
  const bank = interpolate(gettext("Bank %(count)s"), { count: brains });
  fill(
    part("extras"),
    position.hasBus && busControls(position),
    labelled(label, stepper("other", label, entry.otherBrains, set, position.rodeBus ? -1 : 0)),
    position.cupSize < diceInARoll &&
      button("refill", { onclick: refill }, icon("again"), gettext("Put the brain dice back")),
    h(
      "div",
      { class: "row fill-row" },
      button("bank", { class: "button primary", onclick: pass(brains) }, bank),
      button("bust", { class: "button danger", onclick: pass(0) }, gettext("Bust")),
      button("clear", { onclick: () => change(newTurn()) }, gettext("Clear")),
    ),
  );
}

function verdict({ best_move, bust_chance, can_stop, exact, win_chance }, position) {
  const advice = {
    roll: gettext("Roll!"),
    stop: gettext("Stop!"),
    bus: gettext("Bus!"),
  }[best_move];
  const facts = interpolate(
    ngettext(
      "Player %(number)s at %(scores)s, %(count)s brain at stake. A roll busts %(bust)s.",
      "Player %(number)s at %(scores)s, %(count)s brains at stake. A roll busts %(bust)s.",
      position.brains,
    ),
    {
      number: position.entry.seat + 1,
      scores: position.entry.scores.join("–"),
      count: position.brains,
      bust: chance(bust_chance),
    },
  );
  const kind = exact ? gettext("Exact win chance") : gettext("Estimated win chance");
  return [
    h(
      "div",
      { class: "spread" },
      h("h2", {}, advice),
      h("span", { class: ["tag", exact ? "good" : "warn"] }, kind),
    ),
    moveBars(can_stop ? win_chance : { roll: win_chance.roll }, best_move),
    h("p", { class: "muted small" }, facts),
  ];
}

/** Shows only the answer to the newest question, whichever comes back last. */
async function ask(position, options) {
  const mine = ++asked;
  const box = part("verdict");
  box.setAttribute("aria-busy", "true");
  let shown;
  const entered = position.dice.length;
  if (entered > 0 && entered < diceInARoll && options.expansions.length === 0) {
    shown = h("p", {}, gettext("Now tap the rest of the roll."));
  } else {
    try {
      shown = verdict(await post("games/zombie-dice/analysis/", { position, options }), position);
    } catch (problem) {
      const retry = button("retry", { onclick: () => change({}) }, gettext("Try again"));
      const cause = problem.errors?.options
        ? gettext("Check the options: the goal must be a whole number from 5 to 50.")
        : problem.message;
      shown = [h("p", { class: "problem" }, cause), problem.status !== 400 && retry];
    }
  }
  if (mine !== asked) return;
  fill(box, shown).setAttribute("aria-busy", "false");
}

if (saved.options) restoreOptions(saved.options);
optionsForm.addEventListener("change", () => change({}));
optionsForm.addEventListener("submit", (event) => event.preventDefault());
part("new-game").addEventListener("click", () =>
  change({ ...newGame(), scores: entry.scores.map(() => 0) }),
);
change({});
