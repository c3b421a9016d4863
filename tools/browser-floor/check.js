// `npm run floor [folder]`: fails if a script or a style needs more than the oldest browsers have.
//
// A newer feature passes where older browsers are provided for: an API behind `?.`, or in a file
// that tests for it with `if`, `in` or `typeof`, or one that a script adds to a prototype; a style
// under `@supports`, or a value that follows an older one for the same property.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { checkScripts } from "./scripts.js";
import { checkStyles } from "./styles.js";

const NOT_SOURCE = /^(\.|node_modules$|data$|dist$)/;

function filesIn(folder) {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !NOT_SOURCE.test(name))
    .flatMap((each) => {
      const path = join(folder, each.name);
      return each.isDirectory() ? filesIn(path) : path;
    });
}

const served = filesIn(process.argv[2] ?? ".").filter((path) => /\bstatic[/\\]/.test(path));
const read = (ending) =>
  served.filter((path) => path.endsWith(ending)).map((path) => [path, readFileSync(path, "utf8")]);
const [scripts, styles] = [read(".js"), read(".css")];
const faults = [...checkScripts(scripts), ...checkStyles(styles)];

for (const { path, line, what, browsers } of faults) {
  console.log(`${path}:${line}: ${what} is not in ${browsers.join(", ")}`);
}
console.log(`${scripts.length} scripts, ${styles.length} styles, ${faults.length} too new.`);
process.exitCode = faults.length || !served.length ? 1 : 0;
