// The calculator's form for a new game: who plays, and by which rules.

import { fill, h } from "../../games/js/dom.js";
import { gettext, interpolate } from "../../games/js/i18n.js";
import { avatar } from "../../games/js/players.js";
import { button } from "./roll.js";

export const seatName = (seat) => interpolate(gettext("Player %(number)s"), { number: seat + 1 });

function readOptions(form) {
  const data = new FormData(form);
  return {
    goal: Number(data.get("option-goal")) || undefined,
    ending: data.get("option-ending"),
    tiebreak: data.get("option-tiebreak"),
    teams: data.has("option-teams"),
    expansions: data.getAll("option-expansions"),
  };
}

function showOptions(form, options) {
  form.reset();
  for (const input of form.querySelectorAll("input[name]")) {
    const value = options[input.name.replace("option-", "")];
    if (value === undefined) continue;
    if (input.type === "number") input.value = value;
    else input.checked = value === true || [value].flat().includes(input.value);
  }
}

/** Returns a function that fills the form from the game in play. */
export function wireSetup(pad, { fewestPlayers, mostPlayers, nameLength }, onStarted) {
  const form = document.getElementById("options");
  const refusal = document.getElementById("setup-problem");
  let names;

  const nameField = (name, seat) =>
    h(
      "div",
      { class: "name-row" },
      avatar({ seat }),
      h("input", {
        value: name,
        maxlength: nameLength,
        autocomplete: "off",
        placeholder: seatName(seat),
        "aria-label": seatName(seat),
        oninput({ target }) {
          names[seat] = target.value.trim();
          // With the same number of seats, this may be a slip of the pen in the game in play.
          if (names.length === pad.game.names.length) pad.rename(seat, names[seat]);
        },
      }),
    );

  function showNames(next) {
    names = next;
    const resize = (key, label, allowed, changed) =>
      button(key, { allowed, action: () => showNames(changed()) }, label);
    fill(
      document.getElementById("names"),
      names.map(nameField),
      h(
        "div",
        { class: "fill-row" },
        resize("more", gettext("Add a player"), names.length < mostPlayers, () => [...names, ""]),
        resize("fewer", gettext("Remove one"), names.length > fewestPlayers, () =>
          names.slice(0, -1),
        ),
      ),
    );
  }

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const started = await pad.start([...names], readOptions(form));
    refusal.textContent = pad.problem?.message ?? "";
    if (started) onStarted();
  });

  return () => {
    showOptions(form, pad.game.options);
    showNames([...pad.game.names]);
  };
}
