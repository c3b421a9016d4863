// What is on screen: a view plus the hands, moved on event by event while an update is shown.

const FORCING = ["special_delivery", "take_a_chance", "all_together_now"];

/** In `hands`, a card that this reader may not see is null. */
export function sceneOf(table, me) {
  const hands = table.view.hand_sizes.map(
    (size, seat) =>
      table.hidden?.hands[seat] ?? (seat === me ? table.you.hand : null) ?? Array(size).fill(null),
  );
  // Staff can call time, which ends a match in the middle of a turn.
  const ended = table.result && { phase: "over", to_act: null, chain: [] };
  return JSON.parse(JSON.stringify({ ...table.view, ...ended, hands }));
}

function putDown(scene, seat, card) {
  const hand = scene.hands[seat];
  hand.splice(hand.lastIndexOf(card), 1);
  scene.discards.push(card);
}

const CHANGES = {
  turn_began(scene, { seat }) {
    Object.assign(scene, { turn_seat: seat, to_act: seat, chain: [] });
  },
  drew(scene, { seat, card, cause, by }) {
    scene.draw_pile -= 1;
    scene.to_act = seat;
    if (card !== "zombie") scene.hands[seat].push(card ?? null);
    const place = scene.chain
      .map((link) => link.card === cause && link.seat === by)
      .lastIndexOf(true);
    scene.chain.length = place + 1;
    if (place < 0) return;
    const link = scene.chain[place];
    link.drawer = seat;
    link.owed = link.owed.filter((other) => other !== seat);
  },
  played(scene, { seat, card, target }) {
    putDown(scene, seat, card);
    const drawer = target ?? seat;
    if (FORCING.includes(card)) scene.chain.push({ seat, card, drawer, owed: [drawer] });
  },
  discarded: (scene, { seat, card }) => putDown(scene, seat, card),
  reversed(scene, { direction }) {
    scene.direction = direction;
  },
  traded(scene, { seat, target, gave, got }) {
    // A trader sees both cards, but only one's own is ever drawn face up.
    const swap = (holder, card) => [scene.hands[holder][0] && card];
    [scene.hands[seat], scene.hands[target]] = [swap(seat, got), swap(target, gave)];
  },
  searched(scene, { target, found }) {
    if (found) putDown(scene, target, "weapon");
  },
  defended(scene, { seat }) {
    putDown(scene, seat, "weapon");
    scene.discards.push("zombie");
  },
  eliminated(scene, { seat, cards }) {
    scene.hands[seat] = [];
    scene.alive[seat] = false;
    scene.discards.push(...cards);
  },
  reshuffled(scene, { count }) {
    Object.assign(scene, { draw_pile: count, discards: [] });
  },
};

export const advance = (scene, event) => CHANGES[event.type]?.(scene, event);
