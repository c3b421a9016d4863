// The table page's own buttons: sound, keys, talk and leaving.

import { fill, icon } from "../js/dom.js";
import { gettext } from "../js/i18n.js";
import { confirmDialog } from "../js/notify.js";
import { preference, setPreference } from "../js/prefs.js";
import { isMuted, play } from "../js/sound.js";
import { part } from "./live.js";

export function wireMute(button) {
  const draw = () => {
    button.setAttribute("aria-pressed", isMuted());
    fill(button, icon(isMuted() ? "muted" : "sound"));
  };
  button.addEventListener("click", () => {
    setPreference("muted", !isMuted());
    play("pop");
    draw();
  });
  addEventListener("storage", draw);
  draw();
}

function wireHotkeys(checkbox) {
  checkbox.checked = preference("hotkeys", true);
  checkbox.addEventListener("change", () => setPreference("hotkeys", checkbox.checked));
  addEventListener("keydown", (event) => {
    const modified = event.ctrlKey || event.metaKey || event.altKey || event.repeat;
    const typing = event.target.closest?.("input:not([type=checkbox]), select, textarea, dialog");
    if (!checkbox.checked || modified || typing || !event.key) return;
    const key = CSS.escape(event.key.toLowerCase());
    document.querySelector(`[data-hotkey="${key}"]:not([hidden])`)?.click();
  });
}

export function wireControls({ link, module }) {
  wireMute(part("mute"));
  wireHotkeys(part("hotkeys"));
  for (const button of document.querySelectorAll("[data-reaction]")) {
    button.hidden = !!module.hiddenReactions?.includes(button.dataset.reaction);
    button.addEventListener("click", () =>
      link.talk({ type: "react", reaction: button.dataset.reaction }),
    );
  }
  for (const button of document.querySelectorAll("[data-act]")) {
    button.addEventListener("click", () => link.act(button.dataset.act));
  }
  part("chat")?.addEventListener("submit", (event) => {
    event.preventDefault();
    link.talk({ type: "chat", text: part("chat-text").value });
    event.target.reset();
  });
  part("leave").addEventListener("click", async () => {
    const question = gettext("Leave in the middle of the match? You can't come back to it.");
    if (link.table.status === "playing" && !(await confirmDialog(question, gettext("Leave"))))
      return;
    link.leaving = true;
    if (await link.act("leave")) location.assign("/");
  });
}
