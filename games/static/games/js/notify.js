import { h } from "./dom.js";
import { gettext } from "./i18n.js";

function showFor(parentId, node, milliseconds, most) {
  const parent = document.getElementById(parentId);
  parent.append(node);
  while (parent.childElementCount > most) parent.firstElementChild.remove();
  setTimeout(() => node.remove(), milliseconds);
}

/** Has a screen reader say this after whatever it is saying. */
export const announce = (text) => showFor("announcer", h("p", {}, text), 60_000, 12);

/** A passing message, which screen readers also say. `tone` is "good", "warn" or "bad". */
export const toast = (text, tone) =>
  showFor("toasts", h("p", { class: ["toast", tone] }, text), 5000, 3);

/**
 * Asks in a dialog, with `body` under the question. Each answer is `{value, label, tone}`.
 * Resolves to the chosen value, or to "" if the reader backed out.
 */
export function ask(question, answers, body = null) {
  const button = ({ value, label, tone = "primary" }) =>
    h("button", { class: ["button", tone], value, formnovalidate: !value }, label);
  const out = { value: "", label: answers.length ? gettext("Cancel") : gettext("Close"), tone: "" };
  const dialog = h(
    "dialog",
    { "aria-labelledby": "confirm-question" },
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", { id: "confirm-question" }, question),
      body,
      h("div", { class: "spread" }, [out, ...answers].map(button)),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue ?? "");
    });
  });
}

/** Resolves to whether the reader agreed. */
export const confirmDialog = (question, yesLabel) =>
  ask(question, [{ value: "yes", label: yesLabel, tone: "danger" }]).then(Boolean);
