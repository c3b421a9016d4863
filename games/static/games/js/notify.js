import "./dialogs.js";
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

/** Resolves to whether the reader agreed. */
export function confirmDialog(question, yesLabel) {
  const dialog = h(
    "dialog",
    { "aria-labelledby": "confirm-question" },
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", { id: "confirm-question" }, question),
      h(
        "div",
        { class: "spread" },
        h("button", { class: "button", value: "" }, gettext("Cancel")),
        h("button", { class: "button danger", value: "yes" }, yesLabel),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    });
  });
}
