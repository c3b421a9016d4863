// Rewrites each time that nights/parts/time.html drew, for a reader in another time zone.

import { gettext, interpolate } from "../js/i18n.js";

const DAY = { weekday: "long", month: "short", day: "numeric" };
const HOUR = { hour: "numeric", minute: "2-digit" };

/** The reader's time with the store's beside it; null if their clocks agree at that moment. */
export function bothTimes(moment, storeZone, { language, readerZone, withDay = true } = {}) {
  const format = (timeZone, parts) =>
    new Intl.DateTimeFormat(language, { ...parts, timeZone }).format(moment);
  const agree = (parts) => format(readerZone, parts) === format(storeZone, parts);
  if (agree({ ...DAY, ...HOUR })) return null;
  return interpolate(gettext("%(yours)s your time (%(store)s at the store)"), {
    yours: format(readerZone, { ...(withDay && DAY), ...HOUR }),
    store: format(storeZone, { ...(!agree(DAY) && { weekday: "long" }), ...HOUR }),
  });
}

function localise(node) {
  const options = { language: document.documentElement.lang, withDay: !("hour" in node.dataset) };
  try {
    const text = bothTimes(new Date(node.dateTime), node.dataset.zone, options);
    if (text) node.textContent = text;
  } catch {
    // An old browser does not know the newest zones. The store's time names its zone.
  }
}

for (const node of document.querySelectorAll("time[data-zone]")) localise(node);
