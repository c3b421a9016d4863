// Shows one event: cards fly about, and the big things take over the table for a moment.

import { h } from "../games/js/dom.js";
import { gettext, interpolate } from "../games/js/i18n.js";
import { art, CARDS, miniCard, namedCard } from "./cards.js";

const FLIGHT = 380;

export function moments(root, shell) {
  const pile = ".nz-pile .nz-card";
  const discards = ".nz-stack > :last-child";
  const held = (seat) => `[data-seat="${seat}"] .nz-held`;

  function centre(selector) {
    const [box, board] = [root.querySelector(selector), root].map((n) => n.getBoundingClientRect());
    return `${box.x + box.width / 2 - board.x}px, ${box.y + box.height / 2 - board.y}px`;
  }

  async function fly(card, from, to) {
    const flier = h("div", { class: "nz-flier", "aria-hidden": true }, miniCard(card));
    if (shell.motion) {
      root.append(flier);
      flier.animate(
        {
          transform: [
            `translate(${centre(from)}) rotate(-12deg)`,
            `translate(${centre(to)}) rotate(8deg)`,
          ],
        },
        { duration: FLIGHT, easing: "ease-in-out", fill: "both" },
      );
    }
    shell.sound("card");
    await shell.wait(FLIGHT);
    flier.remove();
  }

  /** The log says the same, so screen readers skip this. */
  async function spotlight(kind, pictures, headline, detail, milliseconds) {
    const moment = h(
      "div",
      { class: ["nz-moment", `nz-moment-${kind}`], "aria-hidden": true },
      h("div", { class: "nz-moment-art" }, pictures),
      h("p", {}, h("b", {}, headline), h("span", {}, detail)),
    );
    root.querySelector(".nz-table").append(moment);
    await shell.wait(milliseconds);
    moment.remove();
  }

  // Each gets the event, `say` to fill in its names, and `update` to redraw the table after it.
  const SHOWS = {
    async drew({ seat, card }, say, update) {
      await fly(null, pile, held(seat));
      update();
      if (card !== "zombie") return;
      shell.sound("groan");
      const detail = say(gettext("Does %(name)s have a weapon?"));
      await spotlight("zombie", art("zombie"), gettext("ZOMBIE!"), detail, 1200);
    },
    async played({ seat, card, target }, say, update) {
      await fly(card, held(seat), discards);
      update();
      const headline = say(
        target === undefined ? gettext("%(name)s plays") : gettext("%(name)s picks %(target)s"),
      );
      await spotlight("card", namedCard(card), headline, CARDS[card].effect, 1000);
    },
    discarded: ({ seat, card }) => fly(card, held(seat), discards),
    traded: ({ seat, target }) =>
      Promise.all([fly(null, held(seat), held(target)), fly(null, held(target), held(seat))]),
    async searched({ target, found }, say) {
      shell.sound(found ? "bad" : "pop");
      const [headline, detail] = found
        ? [gettext("Caught!"), gettext("%(target)s has to drop a weapon.")]
        : [gettext("Nothing!"), gettext("%(target)s has no weapon.")];
      await spotlight(
        "card",
        art(found ? "weapon" : "no_weapons_allowed"),
        headline,
        say(detail),
        900,
      );
      if (found) await fly("weapon", held(target), discards);
    },
    async defended(_event, say, update) {
      update();
      shell.sound("bang");
      const detail = say(gettext("A weapon saves %(name)s."));
      await spotlight("bonk", [art("zombie"), art("weapon")], gettext("BONK!"), detail, 1300);
    },
    async eliminated({ reason }, say, update) {
      update();
      shell.sound("bad");
      const headline = reason === "left" ? gettext("Ran away!") : gettext("CHOMP!");
      await spotlight("out", art("grave"), headline, say(gettext("%(name)s is out.")), 1500);
    },
    async reshuffled(_event, _say, update) {
      await fly(null, discards, pile);
      update();
      const backs = [null, null, null].map(miniCard);
      await spotlight(
        "shuffle",
        backs,
        gettext("Shuffle!"),
        gettext("The zombies are back in the pile."),
        900,
      );
    },
  };

  return async (event, name, update) => {
    const say = (text) => interpolate(text, { name: name(event.seat), target: name(event.target) });
    await SHOWS[event.type]?.(event, say, update);
  };
}
