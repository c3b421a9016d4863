// Builds elements from values. A string is always text, so nobody's name can become markup.

const SVG = "http://www.w3.org/2000/svg";

export const ICONS = new URL("../art/icons.svg", import.meta.url).pathname;

const isShown = (value) => value !== null && value !== undefined && value !== false;
const flatten = (children) => children.flat(Number.POSITIVE_INFINITY).filter(isShown);

function build(node, props, children) {
  for (const [name, value] of Object.entries(props ?? {})) {
    if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
    else if (!isShown(value)) continue;
    else if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (name === "class") node.setAttribute(name, flatten([value]).filter(Boolean).join(" "));
    else if (name === "vars") {
      for (const [key, each] of Object.entries(value)) node.style.setProperty(`--${key}`, each);
    } else node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...flatten(children));
  return node;
}

/** Props are attributes, `on…` listeners, `class` (text or a list) and `vars` (CSS variables). */
export const h = (tag, props, ...children) => build(document.createElement(tag), props, children);

export const svg = (tag, props, ...children) =>
  build(document.createElementNS(SVG, tag), props, children);

/** A decorative picture: one `<symbol>` of an SVG file. */
export const sprite = (url, id, props) =>
  svg("svg", { "aria-hidden": true, ...props }, svg("use", { href: `${url}#${id}` }));

export const icon = (name) => sprite(ICONS, name, { class: "icon" });

export const mascot = (mood) => sprite(ICONS, mood, { class: "mascot", viewBox: "0 0 1 1" });

export const byKey = (node, key) => node.querySelector(`[data-key="${CSS.escape(key)}"]`);

function keepingFocus(node, change) {
  const key = node.contains(document.activeElement) && document.activeElement.dataset.key;
  change();
  if (key) byKey(node, key)?.focus({ preventScroll: true });
  return node;
}

/** Replaces a node's children, and keeps the focus on the control with the same `data-key`. */
export const fill = (node, ...children) =>
  keepingFocus(node, () => {
    node.textContent = "";
    node.append(...flatten(children));
  });

/**
 * Like `fill`, but a child whose markup is unchanged stays, so a tap on it is not lost. It keeps
 * its listeners too: put whatever they depend on into its `data-key`.
 */
export const update = (node, ...children) =>
  keepingFocus(node, () => {
    const [old, fresh] = [[...node.childNodes], [...h("div", {}, children).childNodes]];
    for (const [index, child] of fresh.entries()) {
      if (!old[index]) node.append(child);
      else if (!old[index].isEqualNode(child)) old[index].replaceWith(child);
    }
    for (const child of old.slice(fresh.length)) child.remove();
  });

/** The value that a template passed with `json_script`. */
export const pageData = (id) => JSON.parse(document.getElementById(id).textContent);
