// The player's own cards and buttons: tap a card, then play it, aim it or discard it.

import { h } from "../games/js/dom.js";
import { gettext, interpolate } from "../games/js/i18n.js";
import { namedCard } from "./cards.js";

const sameMove = (one, other) =>
  ["type", "card", "target"].every((field) => one[field] === other?.[field]);

const keyCap = (key) => h("kbd", { "aria-hidden": true }, String(key).toUpperCase());

export class Controls {
  #send;
  #redraw;
  /** The place in the hand of the tapped card. */
  #picked = null;
  #hinted = null;

  constructor(hand, moves, { send, redraw }) {
    this.hand = hand;
    this.moves = moves;
    this.#send = send;
    this.#redraw = redraw;
    this.draw = moves.find((move) => move.type === "draw");
    const usable = new Set(moves.map((move) => move.card));
    if (!this.draw && usable.size === 1) this.#picked = hand.length - 1;
  }

  showHint(move) {
    this.#hinted = move;
    if (move && !this.draw) this.#picked = this.hand.lastIndexOf(move.card);
  }

  #movesOfPicked(type) {
    const card = this.hand[this.#picked];
    return this.moves.filter((move) => move.type === type && move.card === card);
  }

  #props(move, classes) {
    return {
      type: "button",
      class: [classes, sameMove(move, this.#hinted) && "hinted"],
      "data-key": [move.type, move.target].join(""),
      onclick: () => this.#send(move),
    };
  }

  /** Props that make a seat a button, if the tapped card can be aimed at it. */
  targetProps(seat) {
    const move = this.#movesOfPicked("play").find(({ target }) => target === seat);
    return move && { ...this.#props(move, "nz-target"), "aria-describedby": "nz-prompt" };
  }

  prompt() {
    if (!this.moves.length) return null;
    if (this.draw) {
      return this.hand.length ? null : gettext("You hold nothing, so you draw two cards.");
    }
    if (this.#picked === null) return gettext("Tap the card to use. You keep the other.");
    const plays = this.#movesOfPicked("play");
    if (this.hand[this.#picked] === "weapon") {
      return this.moves.length > 1
        ? gettext("A weapon protects you while you hold it. Really throw it away?")
        : gettext("A weapon cannot be played, so this one has to go.");
    }
    if (!plays.length) return gettext("Nobody else holds a card, so discard this one.");
    if (plays.length > 1) return gettext("Now tap a player, or discard the card.");
    return gettext("Play this card, or discard it.");
  }

  cards() {
    const choosing = this.moves.length > 0 && !this.draw;
    const cards = this.hand.map((card, place) => {
      const face = [
        namedCard(card, { effect: true }),
        place === 1 && h("span", { class: "tag warn" }, gettext("New")),
      ];
      if (!choosing) return h("div", { class: "nz-own" }, face);
      if (!this.moves.some((move) => move.card === card)) {
        return h(
          "div",
          { class: "nz-own nz-kept" },
          face,
          h("span", { class: "tag" }, gettext("Stays")),
        );
      }
      const pick = (event) => {
        this.#picked = place;
        // A click without a pointer came from the keyboard.
        this.#redraw({ focusNext: event.detail === 0 });
      };
      return h(
        "button",
        {
          type: "button",
          class: "nz-own",
          "aria-pressed": place === this.#picked,
          "data-key": `card${place}`,
          "data-hotkey": place + 1,
          onclick: pick,
        },
        face,
        keyCap(place + 1),
      );
    });
    return h(
      "div",
      { class: "nz-hand", role: "group", "aria-label": gettext("Your cards") },
      cards.length ? cards : h("span", { class: "nz-card nz-none" }, gettext("No card")),
    );
  }

  buttons(name) {
    const button = (move, look, hotkey, label) =>
      h(
        "button",
        { ...this.#props(move, `button big ${look}`), "data-hotkey": hotkey },
        label,
        keyCap(hotkey),
      );
    if (this.draw) {
      const skip = this.moves.find((move) => move.type === "play");
      return [
        button(this.draw, "primary", "d", gettext("Draw a card")),
        skip && button(skip, "accent", "p", gettext("Play Skip")),
      ];
    }
    const plays = this.#movesOfPicked("play");
    const [discard] = this.#movesOfPicked("discard");
    const playLabel = ({ target }) =>
      target === undefined
        ? gettext("Play")
        : h("span", {}, interpolate(gettext("Pick %(name)s"), { name: name(target) }));
    return [
      plays.length === 1 && button(plays[0], "primary", "p", playLabel(plays[0])),
      discard && button(discard, "", "x", gettext("Discard")),
    ];
  }
}
