// What a player can see of a page. browser.py runs this inside the page.
// biome-ignore-all lint/correctness/noUnusedVariables: browser.py calls these functions.

const CONTROLS = "a[href], button, input, select, textarea, summary";
// Edges may touch by this many pixels: a line of text is taller than its letters.
const SLACK = 3;
const SCREEN = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };

// An open dialog is meant to cover the page behind it.
const front = document.querySelector("dialog[open]") ?? document.body;
const isShown = (element) =>
  element.checkVisibility({ visibilityProperty: true }) && !element.closest(".visually-hidden");
const label = (node) => `"${(node.textContent.trim() || node.outerHTML).slice(0, 60)}"`;

const common = (one, other) => ({
  left: Math.max(one.left, other.left),
  top: Math.max(one.top, other.top),
  right: Math.min(one.right, other.right),
  bottom: Math.min(one.bottom, other.bottom),
});
const hasArea = (box) => box.right - box.left > SLACK && box.bottom - box.top > SLACK;

/** The part of a box that is left by this element and those around it that clip or scroll. */
function clipped(box, element, clips = (overflow) => overflow !== "visible") {
  if (element === document.body) return box;
  const { overflowX, clipPath, position } = getComputedStyle(element);
  if (clipPath === "inset(50%)") return { ...box, right: box.left };
  const left = clips(overflowX) ? common(box, element.getBoundingClientRect()) : box;
  return position === "fixed" ? left : clipped(left, element.parentElement, clips);
}

function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const found = [];
  while (walker.nextNode()) found.push(walker.currentNode);
  return found.filter((node) => node.data.trim() && isShown(node.parentElement));
}

function lines(node, letters = node.length) {
  const range = document.createRange();
  range.setStart(node, 0);
  range.setEnd(node, Math.min(letters, node.length));
  return [...range.getClientRects()];
}

function covered() {
  const seen = (node, element, boxes) =>
    boxes.map((box) => ({ node, box: common(SCREEN, clipped(box, element)) }));
  const boxesOf = (selector) =>
    [...front.querySelectorAll(selector)]
      .filter(isShown)
      .flatMap((each) => seen(each, each.parentElement, [...each.getClientRects()]));
  const controls = boxesOf(CONTROLS);
  const texts = textNodes(front).flatMap((node) => seen(node, node.parentElement, lines(node)));
  const things = [...controls, ...texts, ...boxesOf("[role=img]")];
  const faults = new Set();
  for (const over of controls) {
    for (const under of things) {
      const both = common(over.box, under.box);
      if (!hasArea(both) || over.node.contains(under.node) || under.node.contains(over.node))
        continue;
      const top = document.elementFromPoint(
        (both.left + both.right) / 2,
        (both.top + both.bottom) / 2,
      );
      // A choice's input is stretched over its own label.
      const isOwnLabel = [...(over.node.labels ?? [])].some((each) => each.contains(under.node));
      if (over.node.contains(top) && !isOwnLabel) {
        faults.add(`${label(over.node)} covers ${label(under.node)}`);
      }
    }
  }
  return [...faults];
}

function cutNames(letters) {
  const isCut = (node) => {
    // An ellipsis takes the place of a letter or two.
    const needed = node.length > letters ? letters + 1 : letters;
    return lines(node, needed).some((box) => {
      const left = clipped(box, node.parentElement, (overflow) => overflow === "hidden");
      const hiddenOnPurpose = left.right === left.left;
      const lost = [box.width - (left.right - left.left), box.height - (left.bottom - left.top)];
      return !hiddenOnPurpose && (lost[0] > 0.5 || lost[1] > box.height / 3);
    });
  };
  return [...front.querySelectorAll("bdi")]
    .flatMap(textNodes)
    .filter(isCut)
    .map((node) => `The name ${label(node)} is cut in ${label(node.parentElement.parentElement)}`);
}

function offScreen(selector) {
  const wanted = [...document.querySelectorAll(selector)].filter(isShown);
  if (!wanted.length) return [`Nothing is shown for ${selector}`];
  return wanted.flatMap((each) => {
    const { top, bottom } = each.getBoundingClientRect();
    const out = Math.round(Math.max(-top, bottom - innerHeight));
    return out > 1 ? `${label(each)} is ${out} px off the screen` : [];
  });
}
