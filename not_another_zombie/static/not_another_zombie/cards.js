// The names and pictures of the cards.

import { h, sprite } from "../games/js/dom.js";
import { gettext } from "../games/js/i18n.js";

const ART = new URL("art.svg", import.meta.url).pathname;

export const CARDS = {
  zombie: { name: gettext("Zombie"), effect: gettext("You are out, unless you hold a weapon.") },
  weapon: { name: gettext("Weapon"), effect: gettext("Hold it to stop one zombie.") },
  skip: { name: gettext("Skip"), effect: gettext("Your turn ends.") },
  reverse: { name: gettext("Reverse"), effect: gettext("Play changes direction.") },
  trade: { name: gettext("Trade"), effect: gettext("Swap cards with a player.") },
  special_delivery: { name: gettext("Special Delivery"), effect: gettext("Make a player draw.") },
  take_a_chance: { name: gettext("Come On, Take a Chance!"), effect: gettext("You draw again.") },
  all_together_now: { name: gettext("All Together Now!"), effect: gettext("Everyone draws.") },
  no_weapons_allowed: {
    name: gettext("No Weapons Allowed"),
    effect: gettext("A player drops a weapon."),
  },
};

export const art = (id, extra) => sprite(ART, id, { class: ["nz-art", extra] });

/** A card with only its picture; face down if `card` is null. */
export const miniCard = (card) =>
  h(
    "span",
    {
      class: ["nz-card nz-mini", `nz-${card ?? "back"}`],
      role: "img",
      "aria-label": card ? CARDS[card].name : gettext("A face-down card"),
    },
    art(card ?? "back"),
  );

/** A card with its name, and with `effect` also what it does. */
export const namedCard = (card, { effect = false } = {}) =>
  h(
    "span",
    { class: ["nz-card", `nz-${card ?? "back"}`] },
    art(card ?? "back"),
    card && h("b", { class: "nz-card-name" }, CARDS[card].name),
    card && effect && [" ", h("span", { class: "nz-card-effect" }, CARDS[card].effect)],
  );
