// Which of the oldest browsers in package.json lack a feature, by MDN's compatibility data.

import { createRequire } from "node:module";
import browserslist from "browserslist";

export const features = createRequire(import.meta.url)("@mdn/browser-compat-data");

const MDN_NAMES = { ios_saf: "safari_ios", samsung: "samsunginternet_android" };

const floor = new Map();
for (const entry of browserslist()) {
  const [name, version] = entry.split(" ");
  const browser = MDN_NAMES[name] ?? name;
  floor.set(browser, Math.min(Number.parseFloat(version), floor.get(browser) ?? Infinity));
}

// "≤37" is 37. False and "preview" are NaN, which is below no version.
const release = (version) => Number.parseFloat(String(version).replace("≤", ""));

/** Such as ["chrome 85"]; none for an unknown feature. `prefixed` counts a -webkit- spelling. */
export function lacking(feature, { prefixed = false } = {}) {
  const support = feature?.__compat?.support ?? {};
  const worksIn = (version) => (since) =>
    !since.flags &&
    !since.alternative_name &&
    (!since.prefix || (prefixed && since.prefix === "-webkit-")) &&
    release(since.version_added) <= version &&
    !(release(since.version_removed) <= version);
  return [...floor]
    .filter(([browser]) => support[browser])
    .filter(([browser, version]) => ![support[browser]].flat().some(worksIn(version)))
    .map((oldest) => oldest.join(" "));
}

/** For a name that could mean any of several features: lacking only if they all are. */
export function allLacking(candidates) {
  const lists = candidates.filter((each) => each?.__compat).map((each) => lacking(each));
  return lists.sort((one, other) => one.length - other.length)[0] ?? [];
}
