// The syntax and the APIs that a script uses. Scripts have no types, so an API is known by name.

import { parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { allLacking, features, lacking } from "./support.js";

const { api, javascript } = features;
const globals = { ...javascript.builtins, ...api };
const INTERFACES = [globals, javascript.builtins.Intl].flatMap(Object.values);
const INSTANCES = {
  window: api.Window,
  document: api.Document,
  navigator: api.Navigator,
  crypto: api.Crypto,
};
// A property that is not called is looked up only here, since our own data has properties too.
const ELEMENTS = [api.Element, api.HTMLElement];
// Every later edition is too new as a whole, and this one in the parts that `syntax` names.
const EDITION = 2022;

const member = (owner, name) => owner && name && Object.hasOwn(owner, name) && owner[name];
const isFunction = ({ type }) => type.includes("Function");

function tree(source) {
  return parse(source, { ecmaVersion: EDITION, sourceType: "module", locations: true });
}

function syntax(node, ancestors) {
  const { classes, operators, builtins, regular_expressions } = javascript;
  if ((node.type === "AwaitExpression" || node.await) && !ancestors.some(isFunction)) {
    return ["top-level await", operators.await.top_level];
  }
  if (node.type === "StaticBlock") return ["a static block", classes.static.initialization_blocks];
  if (node.operator === "in" && node.left.type === "PrivateIdentifier") {
    return ["#field in", classes.private_class_fields_in];
  }
  if (node.regex?.flags.includes("d")) return ["the d flag", builtins.RegExp.hasIndices];
  if (/\(\?<[=!]/.test(node.regex?.pattern)) {
    return ["lookbehind", regular_expressions.lookbehind_assertion];
  }
}

function boundBy(pattern) {
  if (!pattern) return [];
  if (pattern.type === "Identifier") return [pattern.name];
  const { properties, elements, value, left, argument } = pattern;
  return (properties ?? elements ?? [value ?? left ?? argument]).flatMap(boundBy);
}

/** What a script declares, which members it defines, and which features it tests for. */
function namesIn(program) {
  const names = { declared: new Set(), members: new Set(), tested: new Set(), added: new Set() };
  fullAncestor(program, (node) => {
    for (const each of [node.id, node.local, node.param, ...(node.params ?? [])]) {
      for (const name of boundBy(each)) names.declared.add(name);
    }
    if (node.key) names.members.add(node.key.name);
    const asked = node.operator === "!" ? node.argument : node.test;
    if (asked?.type === "MemberExpression") names.tested.add(asked.property.name);
    if (node.operator === "in") names.tested.add(node.left.value);
    if (node.operator === "typeof")
      names.tested.add((node.argument.property ?? node.argument).name);
    if (node.operator === "??=" || node.operator === "=") {
      const { object, property } = node.left;
      if ((object?.property ?? object)?.name === "prototype") names.added.add(property.name);
    }
  });
  return names;
}

function apiUse(node, parent, own, everywhere) {
  if (node.type === "Identifier" && !own.declared.has(node.name)) {
    return [node.name, allLacking([member(globals, node.name), member(api.Window, node.name)])];
  }
  if (node.type !== "MemberExpression" || node.computed || node.property.type !== "Identifier") {
    return [];
  }
  const { name } = node.property;
  if (parent.optional || everywhere.added.has(name)) return [];
  const ownerName = own.declared.has(node.object.name) ? undefined : node.object.name;
  const owner = member(INSTANCES, ownerName) || member(globals, ownerName);
  if (owner) return [name, allLacking([member(owner, name), member(owner, `${name}_static`)])];
  if (parent.callee !== node) {
    const isOurs = everywhere.members.has(name) || node.object.property?.name === "dataset";
    const isSet = parent.type === "AssignmentExpression" && parent.left === node;
    return isSet && !isOurs ? [name, allLacking(ELEMENTS.map((each) => member(each, name)))] : [];
  }
  if (everywhere.methods.has(name)) return [];
  return [name, allLacking(INTERFACES.map((each) => member(each, name)))];
}

/** `sources` maps each path to its text. Yields {path, line, what, browsers}. */
export function* checkScripts(sources) {
  const scripts = [];
  const everywhere = { members: new Set(), methods: new Set(), added: new Set() };
  for (const [path, source] of sources) {
    try {
      const program = tree(source);
      scripts.push({ path, program, own: namesIn(program) });
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      yield { path, line: error.loc.line, what: error.message, browsers: [`ES${EDITION}`] };
    }
  }
  for (const { program, own } of scripts) {
    for (const name of own.members) everywhere.members.add(name);
    for (const name of own.added) everywhere.added.add(name);
    fullAncestor(program, ({ key, value }) => {
      if (key && value?.type && isFunction(value)) everywhere.methods.add(key.name);
    });
  }
  for (const { path, program, own } of scripts) {
    const found = [];
    fullAncestor(program, (node, _state, ancestors) => {
      const written = syntax(node, ancestors);
      const [what, browsers] = written
        ? [written[0], lacking(written[1])]
        : apiUse(node, ancestors.at(-2), own, everywhere);
      if (!browsers?.length || own.tested.has(what)) return;
      found.push({ path, line: (node.property ?? node).loc.start.line, what, browsers });
    });
    yield* found;
  }
}
