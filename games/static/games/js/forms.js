// Protects every form that posts from impatient fingers and from stale pages.

import { csrfToken } from "./api.js";

const LOCK_MS = 3000;

addEventListener("submit", (event) => {
  const form = event.target;
  const token = form.elements.csrfmiddlewaretoken;
  if (!token || event.defaultPrevented) return;
  // A double tap would seat two guests.
  if (form.hasAttribute("aria-busy")) return event.preventDefault();
  form.setAttribute("aria-busy", true);
  setTimeout(() => form.removeAttribute("aria-busy"), LOCK_MS);
  token.value = csrfToken();
});

addEventListener("pageshow", () => {
  for (const form of document.forms) form.removeAttribute("aria-busy");
});
