// A stranger sits down on the page that they have, since loading it again takes a slow phone a second.

import { pause } from "../games/js/api.js";
import { refreshParts } from "../games/js/fresh.js";
import { part } from "./live.js";

const RETRY_MS = 5000;

let sent = null;

/** A page that has not connected yet waits for this, so that its first socket is the player's. */
export const sittingDown = () => sent;

async function ownPage() {
  return (await refreshParts("[data-personal]")) ?? pause(RETRY_MS).then(ownPage);
}

/** This page came with its styles inside it, and the next ones will look for them in the cache. */
function keepStyles(page) {
  for (const link of page.querySelectorAll("link[rel=stylesheet]")) {
    fetch(link.getAttribute("href")).then(
      (response) => response.blob(),
      () => {},
    );
  }
}

/** `ready` is what `watchTable` gives. `onSignedIn(config)` gets the page's config as it is then. */
export function seatInPlace(ready, onSignedIn) {
  const form = part("join");
  let link = null;
  ready.then((live) => {
    link = live.link;
  });
  // On the window, so that `forms.js` has by then prepared the form, or stopped a second tap.
  addEventListener("submit", async function sitDown(event) {
    if (event.target !== form || event.defaultPrevented) return;
    event.preventDefault();
    const body = new URLSearchParams(new FormData(form));
    sent = fetch(form.action, { method: "POST", body, redirect: "manual" }).catch(() => null);
    const answer = await (link?.restDuring(sent) ?? sent);
    // The form did not work, and the server's own page says why.
    if (answer?.type !== "opaqueredirect") return form.submit();
    removeEventListener("submit", sitDown);
    scrollTo(0, 0);
    const page = await ownPage();
    keepStyles(page);
    const config = page.getElementById("table-config");
    if (config) onSignedIn(JSON.parse(config.textContent));
    else location.reload();
  });
}
