// What moves between one picture of the board and the next.

import { dieElement } from "./die.js";

const BLUR = ["footsteps", "brain", "shotgun"];
const TUMBLE_FRAMES = 5;

const heapOf = ({ face, counts_as }) =>
  ({
    brain: "brain_dice",
    double_brain: "brain_dice",
    footsteps: "footsteps",
    shotgun: "shotguns",
    double_shotgun: "shotguns",
  })[counts_as ?? face];

/** The table just after a roll. The server's view may be a turn further on by then. */
export function withRoll(before, event) {
  const view = JSON.parse(JSON.stringify(before));
  const pour = (from, into) => {
    for (const die of Object.keys(from ?? {})) {
      into[die] += from[die];
      from[die] = 0;
    }
  };
  pour(view.footsteps, event.bus === "stayed" ? view.set_aside : view.cup);
  if (event.refilled) {
    pour(view.brain_dice, view.cup);
    pour(view.set_aside, view.cup);
  }
  for (const rolled of event.dice.filter(({ die }) => die !== "bus")) {
    const heap = heapOf(rolled);
    view.cup[rolled.die] -= 1;
    if (heap) view[heap][rolled.die] += 1;
    if (rolled.face === "helmet") view.shotgun_limit += 1;
    if (rolled.die === "hunk" && rolled.face === "double_brain") view.rescuable.hunk = 2;
    if (rolled.die === "santa") view.rescuable.santa = rolled.face === "double_brain" ? 0 : 1;
  }
  for (const die of event.rescued ?? []) {
    view.brain_dice[die] -= 1;
    view.cup[die] += 1;
  }
  const { seat, dice, brains, shotgun_total } = event;
  return { ...view, brains, shotgun_total, last_roll: { seat, dice, brains, shotgun_total } };
}

export async function tumble(root, dice, shell) {
  const thrown = [...root.querySelectorAll(".thrown")];
  root.querySelector(".felt").classList.add("tumbling");
  for (let frame = 0; frame < TUMBLE_FRAMES; frame++) {
    thrown.forEach((node, place) => {
      const face = BLUR[(frame + place) % BLUR.length];
      const landed = frame === TUMBLE_FRAMES - 1;
      node.firstChild.replaceWith(dieElement(dice[place].die, landed ? dice[place].face : face));
    });
    await shell.wait(frame === TUMBLE_FRAMES - 1 ? 330 : 100);
  }
}

/** Starts each newly sorted die from where it landed; the stylesheet flies it to its tray. */
export function sortIntoTrays(root, dice) {
  const trays = { brain_dice: "brain", footsteps: "footsteps", shotguns: "shotgun" };
  root.querySelectorAll(".thrown").forEach((thrown, place) => {
    const tray = `.tray-${trays[heapOf(dice[place])]}`;
    const free = root.querySelectorAll(`${tray} [data-die="${dice[place].die}"]:not(.sorting)`);
    const placed = free[free.length - 1];
    if (!placed) return;
    const from = thrown.getBoundingClientRect();
    const to = placed.firstChild.getBoundingClientRect();
    placed.style.setProperty("--from", `${from.left - to.left}px, ${from.top - to.top}px`);
    placed.style.setProperty("--grown", from.width / to.width);
    placed.classList.add("sorting");
  });
}
