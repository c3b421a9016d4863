// What everyone sees: the seats in a ring, the two piles, the direction and the forced draws.

import { h, icon } from "../games/js/dom.js";
import { gettext, interpolate, ngettext, percent } from "../games/js/i18n.js";
import { avatar, colourOf, playerBadge } from "../games/js/players.js";
import { art, CARDS, miniCard, namedCard } from "./cards.js";

// Clockwise from the reader's own seat, as [row, column, width] in a grid of six columns.
// biome-ignore format: one table size a line
const RINGS = {
  2: [[3, 2, 4], [1, 2, 4]],
  3: [[3, 2, 4], [1, 1, 3], [1, 4, 3]],
  4: [[3, 4, 3], [3, 1, 3], [1, 1, 3], [1, 4, 3]],
  5: [[3, 4, 3], [3, 1, 3], [1, 1, 2], [1, 3, 2], [1, 5, 2]],
  6: [[3, 3, 2], [3, 1, 2], [1, 1, 2], [1, 3, 2], [1, 5, 2], [3, 5, 2]],
};
const CHAIN_STEPS_SHOWN = 3;

function seatStatus(scene, { seat, outcome }) {
  if (!scene.alive[seat]) return h("span", { class: "tag bad" }, gettext("Out"));
  if (scene.phase === "over") {
    // Whoever had a bot play for them may be alive without having won.
    return h("span", { class: "tag good" }, outcome === "won" && icon("crown"), gettext("Alive"));
  }
  if (seat === scene.turn_seat) return h("span", { class: "tag good" }, gettext("Turn"));
  if (seat === scene.to_act) return h("span", { class: "tag warn" }, gettext("Drew"));
  const owes = scene.chain.some((link) => link.owed.includes(seat));
  return owes && h("span", { class: "tag" }, gettext("Must draw"));
}

function heldCards(scene, seat) {
  if (!scene.alive[seat]) return art("grave");
  if (scene.hands[seat].length) return scene.hands[seat].map(miniCard);
  const label = gettext("No card");
  return h("span", { class: "nz-card nz-mini nz-none", role: "img", "aria-label": label });
}

/** `targetProps(seat)` gives the props of a seat that can be tapped, or nothing. */
export function seats(scene, table, me, targetProps) {
  const players = scene.alive.length;
  const tiles = scene.alive.map((alive, seat) => {
    const [row, column, width] = RINGS[players][(seat - (me ?? 0) + players) % players];
    const target = targetProps(seat);
    const acting = alive && seat === scene.to_act;
    const classes = ["nz-seat", acting && "nz-acting", !alive && "nz-out", target?.class];
    return h(
      "li",
      { class: colourOf(table.seats[seat]), "data-seat": seat, vars: { row, column, width } },
      h(
        target ? "button" : "div",
        { ...target, class: classes },
        playerBadge(table.seats[seat], table),
        h("span", { class: "nz-held" }, heldCards(scene, seat)),
        seatStatus(scene, table.seats[seat]),
      ),
    );
  });
  return h("ol", { class: "nz-seats", "aria-label": gettext("Players") }, tiles);
}

const cardCount = (count) =>
  interpolate(ngettext("%(count)s card", "%(count)s cards", count), { count });

function danger(view) {
  const count = view.deck.zombie - view.discards.filter((card) => card === "zombie").length;
  const lurking = view.draw_pile
    ? interpolate(
        ngettext("%(count)s zombie in the pile", "%(count)s zombies in the pile", count),
        {
          count,
        },
      )
    : gettext("Shuffle next");
  return h(
    "p",
    { class: ["nz-danger", !view.zombie_chance && "nz-safe"] },
    art("zombie"),
    h("b", {}, percent(view.zombie_chance)),
    h("span", {}, lurking),
  );
}

export function middle(scene, { odds, onDraw, onDiscards }) {
  const clockwise = scene.direction === 1;
  const fan = scene.discards.slice(onDiscards ? -3 : -1);
  const discards = [
    h(
      "span",
      { class: "nz-stack" },
      fan.map((card) => namedCard(card)),
      !fan.length && h("span", { class: "nz-card nz-none" }),
    ),
    h(
      "span",
      { class: "nz-label" },
      interpolate(gettext("Discards: %(count)s"), { count: scene.discards.length }),
    ),
  ];
  return h(
    "div",
    { class: "nz-middle" },
    h(
      "div",
      { class: ["nz-direction", !clockwise && "nz-anticlockwise"] },
      h(
        "span",
        { class: "visually-hidden" },
        clockwise ? gettext("Play runs clockwise") : gettext("Play runs anticlockwise"),
      ),
      art("arrow"),
      art("arrow"),
    ),
    h(
      "div",
      // The Draw button does the same, and is the way in for keyboards and screen readers.
      { class: ["nz-pile", onDraw && "nz-ready"], onclick: onDraw },
      scene.draw_pile ? namedCard(null) : h("span", { class: "nz-card nz-none" }),
      h("span", { class: "nz-label" }, cardCount(scene.draw_pile)),
    ),
    danger(odds),
    onDiscards
      ? h("button", { class: "nz-discards", "data-key": "discards", onclick: onDiscards }, discards)
      : [
          h("div", { class: "nz-discards" }, discards),
          // Nobody can tap a TV to look through them, so it lays the older discards out.
          h("div", { class: "nz-older" }, scene.discards.slice(0, -1).reverse().map(miniCard)),
        ],
  );
}

/** The forced draws that are being settled, outermost first. */
export function chain(scene, table) {
  if (!scene.chain.length) return null;
  const hidden = Math.max(0, scene.chain.length - CHAIN_STEPS_SHOWN);
  // Faces, since four names do not fit a line. The sentence below names the newest two.
  const face = (seat) => [
    avatar(table.seats[seat]),
    h("bdi", { class: "visually-hidden" }, table.seats[seat].name),
  ];
  // Each step's player is the one who drew in the step before, so only the first is shown.
  const steps = scene.chain
    .slice(hidden)
    .map(({ seat, card, drawer }, place) =>
      h("li", {}, !place && face(seat), miniCard(card), face(drawer)),
    );
  return h(
    "ol",
    { class: "nz-chain", start: hidden + 1, "aria-label": gettext("Forced draws") },
    steps,
  );
}

/** For each kind of card: how many are among the discards, out of how many. */
export function discardCounts(scene) {
  const rows = Object.entries(CARDS)
    .filter(([card]) => scene.deck[card])
    .map(([card, { name, effect }]) =>
      h(
        "li",
        {},
        h("span", { "aria-hidden": true }, miniCard(card)),
        h("span", {}, h("b", {}, name), " ", h("span", { class: "muted small" }, effect)),
        h(
          "b",
          {},
          interpolate(gettext("%(count)s of %(total)s"), {
            count: scene.discards.filter((other) => other === card).length,
            total: scene.deck[card],
          }),
        ),
      ),
    );
  return h("ul", { class: "list nz-counts" }, rows);
}
