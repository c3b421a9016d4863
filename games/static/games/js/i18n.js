// Django's JavaScript catalog. If it failed to load, the page still works in English.

const catalog = () => globalThis.django ?? {};
const language = globalThis.document?.documentElement.lang || "en";

export const gettext = (text) => catalog().gettext?.(text) ?? text;

export const pgettext = (context, text) => catalog().pgettext?.(context, text) ?? text;

export const ngettext = (one, many, count) =>
  catalog().ngettext?.(one, many, count) ?? (count === 1 ? one : many);

/** Fills `%(name)s` placeholders in one pass, so that a value is never read as a placeholder. */
export const interpolate = (text, values) =>
  text.replace(/%\((\w+)\)[sd]|%%/g, (found, name) => (name ? (values[name] ?? found) : "%"));

export const percent = (share, digits = 0) =>
  share.toLocaleString(language, { style: "percent", maximumFractionDigits: digits });

export const listOf = (items) => new Intl.ListFormat(language).format(items);

/** A length of time in its largest whole unit: "45 sec", "2 min". */
export function duration(seconds) {
  const units = { day: 86_400, hour: 3600, minute: 60 };
  const unit = Object.keys(units).find((name) => seconds >= units[name]) ?? "second";
  const count = Math.max(0, Math.floor(seconds / (units[unit] ?? 1)));
  return count.toLocaleString(language, { style: "unit", unit }).replace(" ", "\u00a0");
}

export function ordinal(number) {
  const forms = {
    one: pgettext("ordinal", "%(number)sst"),
    two: pgettext("ordinal", "%(number)snd"),
    few: pgettext("ordinal", "%(number)srd"),
  };
  const form = new Intl.PluralRules(language, { type: "ordinal" }).select(number);
  return interpolate(forms[form] ?? pgettext("ordinal", "%(number)sth"), { number });
}
