import { gettext, interpolate, ngettext } from "./i18n.js";

/** A longer clock is for a match that nobody sits and watches. */
export const LONGEST_LIVE_CLOCK = 600;

let offset = 0;

/** The server's time in milliseconds, however wrong this device's clock is. */
export const serverNow = () => Date.now() + offset;

export function setServerTime(iso) {
  offset = Date.parse(iso) - Date.now();
}

export const secondsSince = (iso) => (serverNow() - Date.parse(iso)) / 1000;

/** "2 days left". It never promises more time than there is. */
export function timeLeft(seconds) {
  const [days, hours, minutes] = [86_400, 3600, 60].map((unit) => Math.floor(seconds / unit));
  const say = (text, count) => interpolate(text, { count });
  // "1 day" would hide nearly half of 47 hours.
  if (days > 1) return say(ngettext("%(count)s day left", "%(count)s days left", days), days);
  if (hours > 1) return say(ngettext("%(count)s hour left", "%(count)s hours left", hours), hours);
  const count = Math.max(minutes, 0);
  if (!count) return gettext("Less than a minute left");
  return say(ngettext("%(count)s minute left", "%(count)s minutes left", count), count);
}
