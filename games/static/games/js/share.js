// Passing a link on. Plain HTTP has neither `navigator.share` nor `navigator.clipboard`.

import { h } from "./dom.js";
import { gettext } from "./i18n.js";
import { ask, toast } from "./notify.js";

const linkField = (url) =>
  h("input", { readonly: true, value: url, "aria-label": gettext("The link") });

function copyBySelecting(url) {
  const focused = document.activeElement;
  const field = document.body.appendChild(linkField(url));
  field.className = "to-copy";
  field.focus({ preventScroll: true });
  field.setSelectionRange(0, url.length);
  const copied = document.execCommand("copy");
  field.remove();
  focused?.focus({ preventScroll: true });
  return copied;
}

function offerWays(url, text) {
  const body = encodeURIComponent(`${text} ${url}`);
  const way = (href, label) => h("a", { class: "button", href }, label);
  return ask(
    gettext("Send the link"),
    [],
    [
      linkField(url),
      // iOS reads what follows `&`, and Android what follows `?`.
      way(`sms:?&body=${body}`, gettext("By text message")),
      way(`https://wa.me/?text=${body}`, gettext("By WhatsApp")),
      way(`mailto:?body=${body}`, gettext("By email")),
    ],
  );
}

export async function copyLink(url, text) {
  const written = navigator.clipboard?.writeText(url).then(
    () => true,
    () => false,
  );
  if ((written && (await written)) || copyBySelecting(url)) toast(gettext("Link copied."), "good");
  else offerWays(url, text);
}

export async function shareLink(url, text) {
  if (!("share" in navigator)) return offerWays(url, text);
  await navigator.share({ url, text }).catch((error) => {
    if (error.name !== "AbortError") offerWays(url, text);
  });
}
