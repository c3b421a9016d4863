// All that the board says: the log, the question put to a player, and the guided first turn.

import { gettext, interpolate, ngettext } from "../games/js/i18n.js";
import { art, CARDS } from "./cards.js";

const cardName = (card) => CARDS[card]?.name;

function drew(event) {
  if (event.card === "zombie") return [gettext("%(name)s draws… a ZOMBIE!"), "bad", "zombie"];
  if (event.cause) {
    return event.card
      ? [gettext("“%(cause)s” makes %(name)s draw. It is “%(card)s”.")]
      : [gettext("“%(cause)s” makes %(name)s draw.")];
  }
  return event.card ? [gettext("%(name)s draws “%(card)s”.")] : [gettext("%(name)s draws a card.")];
}

const inTurn = (memo, key, lines) => {
  memo[key] = (memo[key] ?? -1) + 1;
  return lines[memo[key] % lines.length];
};

// Each gives [text, tone, picture].
const LINES = {
  dealt: ({ card }) => card && [gettext("%(name)s is dealt “%(card)s”.")],
  drew,
  played: ({ card, target }) => [
    target === undefined
      ? gettext("%(name)s plays “%(card)s”.")
      : gettext("%(name)s plays “%(card)s” on %(target)s."),
    null,
    card,
  ],
  discarded: () => [gettext("%(name)s discards “%(card)s”.")],
  reversed: ({ direction }) => [
    direction === 1 ? gettext("Play now runs clockwise.") : gettext("Play now runs anticlockwise."),
  ],
  traded: ({ gave }) => [
    gave
      ? gettext("%(name)s gives “%(gave)s” and gets “%(got)s” from %(target)s.")
      : gettext("%(name)s and %(target)s swap cards."),
  ],
  searched: ({ found }) =>
    found
      ? [gettext("%(target)s had a weapon, and has to drop it!"), "bad", "weapon"]
      : [gettext("%(target)s has no weapon to drop.")],
  defended: (_event, memo) => [
    inTurn(memo, "defended", [
      gettext("BONK! %(name)s fights it off with a weapon."),
      gettext("CLANG! A weapon saves %(name)s."),
      gettext("%(name)s had a weapon. Not today, zombie!"),
    ]),
    "good",
    "weapon",
  ],
  eliminated: ({ reason }, memo) => [
    reason === "left"
      ? gettext("%(name)s ran away, and is out.")
      : inTurn(memo, "eliminated", [
          gettext("CHOMP! %(name)s is out."),
          gettext("%(name)s is out, and joins the shuffling horde."),
          gettext("%(name)s is out. The zombie says thanks for dinner."),
        ]),
    "big",
    "grave",
  ],
  reshuffled: ({ count }) => [
    ngettext(
      "%(count)s discard becomes the new pile.",
      "%(count)s discards are shuffled into a new pile, zombies and all.",
      count,
    ),
    null,
    "back",
  ],
  move_limit_reached: () => [gettext("Dawn at last! Everyone still alive wins."), "big"],
};

export function describe(event, { name, memo }) {
  const [text, tone, picture] = LINES[event.type]?.(event, memo) ?? [];
  if (!text) return null;
  const values = {
    name: name(event.seat),
    target: name(event.target),
    count: event.count,
    ...Object.fromEntries(
      ["card", "cause", "gave", "got"].map((key) => [key, cardName(event[key])]),
    ),
  };
  return { text: interpolate(text, values), tone, art: picture && art(picture, "nz-log-art") };
}

export function describeMove({ type, card, target }, table) {
  if (type === "draw") return gettext("Draw a card");
  const values = { card: cardName(card), name: table.seats[target]?.name };
  if (type === "discard") return interpolate(gettext("Discard “%(card)s”"), values);
  if (!values.name) return interpolate(gettext("Play “%(card)s”"), values);
  return interpolate(gettext("Play “%(card)s” on %(name)s"), values);
}

export function summary(seat, { view, result }) {
  if (!view.alive[seat]) return gettext("out");
  return result || view.phase === "over" ? gettext("survived") : gettext("alive");
}

/** How gripping the match is, from 0 to 1, for a TV that chooses which table to show. */
export function stakes({ view: { alive, phase, zombie_chance } }) {
  if (phase === "over") return null;
  if (alive.length > 2 && alive.filter(Boolean).length === 2) {
    return { level: 0.8, text: gettext("The last two") };
  }
  return zombie_chance >= 0.3 ? { level: 0.5, text: gettext("Zombies are near") } : null;
}

/** For the page's banner: in a forced draw, the seat to act is not the one whose turn it is. */
export function headline({ view, seats }, mine) {
  if (view.to_act === view.turn_seat) return null;
  if (mine) return gettext("You must choose!");
  return interpolate(gettext("%(name)s must choose"), { name: seats[view.to_act].name });
}

/** Who draws because of a card, and which. The seat to act follows only with the draw itself. */
export function reasonForDraw({ chain }, name, me) {
  const link = chain[chain.length - 1];
  if (!link) return null;
  const values = { by: name(link.seat), name: name(link.drawer), card: cardName(link.card) };
  if (link.seat === link.drawer) {
    const text =
      link.drawer === me
        ? gettext("Your own “%(card)s” made you draw.")
        : gettext("%(name)s played “%(card)s” and had to draw.");
    return interpolate(text, values);
  }
  const text =
    link.drawer === me
      ? gettext("%(by)s played “%(card)s”, so you had to draw.")
      : gettext("%(by)s played “%(card)s”, so %(name)s had to draw.");
  return interpolate(text, values);
}

export function guide({ view, you }, { moves }) {
  if (!you?.hand || !view.alive[you.seat]) return null;
  if (!you.legal_moves.length) {
    if (moves < 2) {
      return { text: gettext("Stay alive the longest! Only you can see the card that you hold.") };
    }
    return {
      text: gettext("That's all there is to it! Other players' cards can make you draw, too."),
      last: true,
    };
  }
  if (view.phase === "draw") {
    return {
      text: you.hand.includes("weapon")
        ? gettext("Draw a card. If it is a zombie, your weapon will save you.")
        : gettext("Draw a card, and hope that it is not a zombie!"),
    };
  }
  if (view.turn_seat !== you.seat) {
    return { text: gettext("Out of turn, you may use only the new card.") };
  }
  return {
    text: you.hand.includes("weapon")
      ? gettext("Keep a weapon! Tap your other card, then play it or discard it.")
      : gettext("No zombie! You keep one card. Tap the other, then play it or discard it."),
  };
}
