// The rules, selectors, properties and values that a stylesheet uses.

import { parse, walk } from "css-tree";
import { allLacking, features, lacking } from "./support.js";

const { properties, selectors, types, "at-rules": atRules } = features.css;

// Without these a page looks a little plainer, and works the same.
const FINISHING_TOUCHES = new Set([
  "@page",
  "accent-color",
  "color-scheme",
  "cursor",
  "overscroll-behavior",
  "print-color-adjust",
  "resize",
  "scroll-behavior",
  "scrollbar-color",
  "scrollbar-gutter",
  "scrollbar-width",
  "text-size-adjust",
  "text-underline-offset",
  "text-decoration-thickness",
  "text-wrap",
]);
// The same, but only alone in a rule: a browser drops the whole of a list that it cannot read.
const OPTIONAL_SELECTORS = new Set(["backdrop", "file-selector-button", "focus-visible", "marker"]);

const FUNCTIONS = [types, types.color, types.image, types.gradient, types["transform-function"]];
const UNITS = [
  [/^cq/, types.length.container_query_length_units],
  [/^[dsl]v/, types.length.viewport_percentage_units_dynamic],
];

function unit(name) {
  return UNITS.find(([pattern]) => pattern.test(name))?.[1] ?? types.length[name];
}

function* declaration(node, block) {
  const { property, value } = node;
  const siblings = block?.children.toArray() ?? [];
  if (FINISHING_TOUCHES.has(property) || property.startsWith("-webkit-")) return;
  const prefixed = siblings.some((other) => other.property === `-webkit-${property}`);
  yield [property, lacking(properties[property], { prefixed })];
  // A browser that cannot read a value keeps the one before it.
  if (siblings.find((other) => other.property === property) !== node) return;
  const found = [];
  walk(value, ({ type, name, unit: unitName }) => {
    if (type === "Function") found.push([`${name}()`, allLacking(FUNCTIONS.map((f) => f[name]))]);
    if (type === "Dimension") found.push([unitName, lacking(unit(unitName))]);
    if (type === "Identifier" && !lacking(properties[property]).length) {
      found.push([`${property}: ${name}`, lacking(properties[property]?.[name])]);
    }
  });
  yield* found;
}

function* uses(node, { rule, block }) {
  if (node.type === "Declaration") yield* declaration(node, block);
  if (node.type === "Atrule" && !FINISHING_TOUCHES.has(`@${node.name}`)) {
    yield [`@${node.name}`, lacking(atRules[node.name])];
  }
  if (node.type === "FeatureRange") yield ["a media range", lacking(atRules.media.range_syntax)];
  if (rule && node.type !== "Declaration" && rule.block.children.some((n) => n === node)) {
    yield ["nesting", lacking(selectors.nesting)];
  }
  if (!/^Pseudo/.test(node.type)) return;
  const list = rule?.prelude.children.toArray() ?? [];
  const inEach = list.every(({ children }) => children.some(({ name }) => name === node.name));
  if (OPTIONAL_SELECTORS.has(node.name) && inEach) return;
  yield [`:${node.name}`, lacking(selectors[node.name])];
  const inner = node.children?.first;
  if (node.name === "not" && (inner.children.size > 1 || inner.children.first.children.size > 1)) {
    yield [":not() with more than one simple selector", lacking(selectors.not.selector_list)];
  }
  if (inner?.selector) yield [`:${node.name}(… of …)`, lacking(selectors[node.name].of_syntax)];
}

/** `sources` maps each path to its text. Yields {path, line, what, browsers}. */
export function* checkStyles(sources) {
  for (const [path, source] of sources) {
    const found = [];
    walk(parse(source, { positions: true, parseCustomProperty: true }), function (node) {
      if (node.type === "Atrule" && node.name === "supports") return walk.skip;
      for (const [what, browsers] of uses(node, this)) {
        if (browsers.length) found.push({ path, line: node.loc.start.line, what, browsers });
      }
    });
    yield* found;
  }
}
