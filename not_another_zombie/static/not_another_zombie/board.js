// The board of Not Another Zombie Game, for a phone, the TV and the replay.

import { fill, h, update } from "../games/js/dom.js";
import { gettext, interpolate } from "../games/js/i18n.js";
import { art } from "./cards.js";
import { Controls } from "./controls.js";
import { moments } from "./moments.js";
import { advance, sceneOf } from "./scene.js";
import { chain, discardCounts, middle, seats } from "./tabletop.js";
import { reasonForDraw } from "./words.js";

export { describe, describeMove, guide, headline, stakes, summary } from "./words.js";

export function createBoard(root, shell) {
  const [felt, story, own] = ["table", "story", "mine"].map((n) => h("div", { class: `nz-${n}` }));
  const layout = h("div", { class: "nz-layout" }, felt, story, own);
  // Nobody sees this picture, but it fetches the others before the match starts.
  const counts = h("div", {}, art("zombie"));
  const dialog = h(
    "dialog",
    { "aria-labelledby": "nz-counts-title" },
    h(
      "form",
      { method: "dialog", class: "stack" },
      h("h2", { id: "nz-counts-title" }, gettext("In the discards")),
      counts,
      h("button", { class: "button" }, gettext("Close")),
    ),
  );
  fill(root, layout, dialog);
  const show = moments(root, shell);

  let table, me, scene, controls, drawnControls, question;
  // False while an update is shown event by event.
  let settled = true;
  // The buttons vanish between a player's moves, and must then get the focus back.
  let ownsFocus = false;

  const name = (seat) => table.seats[seat]?.name;
  const newControls = (moves) =>
    new Controls(scene.hands[me] ?? [], moves, {
      send(move) {
        ownsFocus = layout.contains(document.activeElement);
        shell.send(move);
      },
      redraw({ focusNext }) {
        shell.sound("tap");
        draw();
        if (focusNext) layout.querySelector(".nz-target, .board-actions button")?.focus();
      },
    });

  function situation() {
    if (table.status !== "playing") return null;
    if (!settled) return reasonForDraw(scene, name, me);
    const waitingFor =
      scene.phase === "draw"
        ? gettext("%(name)s is about to draw…")
        : gettext("%(name)s is choosing a card…");
    return [
      reasonForDraw(scene, name, me) ??
        (scene.to_act !== me && interpolate(waitingFor, { name: name(scene.to_act) })),
      controls.prompt(),
    ]
      .filter(Boolean)
      .join(" ");
  }

  function draw() {
    const playing = me !== null && table.status === "playing";
    // New controls need new listeners. Otherwise what looks the same stays, so no tap is lost.
    const put = controls === drawnControls ? update : fill;
    drawnControls = controls;
    felt.dataset.players = scene.alive.length;
    fill(counts, discardCounts(scene));
    put(
      felt,
      seats(scene, table, me, (seat) => controls.targetProps(seat)),
      middle(scene, {
        // The odds are the server's, so they wait for the end of an update.
        odds: table.view,
        onDraw: controls.draw && (() => shell.send(controls.draw)),
        onDiscards: shell.mode !== "tv" && (() => dialog.showModal()),
      }),
    );
    put(story, chain(scene, table), h("p", { id: "nz-prompt" }, situation()));
    put(
      own,
      playing &&
        (scene.alive[me]
          ? [controls.cards(), h("div", { class: "board-actions" }, controls.buttons(name))]
          : h("p", { class: "notice" }, gettext("You are out. Stay and cheer for the zombies!"))),
    );
  }

  return {
    render(next) {
      table = next;
      me = shell.mode === "play" ? (table.you?.seat ?? null) : null;
      scene = sceneOf(table, me);
      const moves = me === null ? [] : table.you.legal_moves;
      // A card that was tapped stays so for as long as the player is asked the same.
      const asked = JSON.stringify([table.match_id, scene, moves]);
      if (asked !== question) controls = newControls(moves);
      controls.showHint(null);
      question = asked;
      settled = true;
      draw();
      if (ownsFocus && document.activeElement === document.body) {
        layout
          .querySelector("button.nz-own, .board-actions button")
          ?.focus({ preventScroll: true });
      }
    },

    async animate(event) {
      let updated = false;
      const redraw = () => {
        controls = newControls([]);
        draw();
      };
      const moveOn = () => {
        if (updated) return;
        updated = true;
        advance(scene, event);
        redraw();
      };
      if (settled) {
        settled = false;
        question = null;
        redraw();
      }
      await show(event, name, moveOn);
      moveOn();
    },

    showHint({ move }) {
      controls.showHint(move);
      draw();
    },
  };
}
