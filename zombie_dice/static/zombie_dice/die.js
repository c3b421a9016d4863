// A die as a picture, and in words.

import { svg } from "../games/js/dom.js";
import { gettext, interpolate } from "../games/js/i18n.js";

const ART = new URL("art.svg", import.meta.url).pathname;

export const dieName = (die) =>
  ({
    green: gettext("Green"),
    yellow: gettext("Yellow"),
    red: gettext("Red"),
    hunk: gettext("Hunk"),
    hottie: gettext("Hottie"),
    santa: gettext("Santa"),
    bus: gettext("Bus"),
  })[die];

export const faceName = (face) =>
  ({
    brain: gettext("a brain"),
    footsteps: gettext("footsteps"),
    shotgun: gettext("a shotgun"),
    double_brain: gettext("a double brain"),
    double_shotgun: gettext("a double shotgun"),
    energy_drink: gettext("an energy drink"),
    helmet: gettext("a helmet"),
    triple_brain: gettext("a triple brain"),
    brain_shotgun: gettext("a brain with a shotgun"),
    double_brain_shotgun: gettext("a double brain with a shotgun"),
    stop: gettext("Stop"),
    yield: gettext("Yield"),
    dead_end: gettext("Dead End"),
    run_over: gettext("Run Over"),
  })[face];

const layer = (id) => id && svg("use", { href: `${ART}#${id}` });

/** Decoration: symbols of art.svg, one over the other. */
export const picture = (...ids) =>
  svg("svg", { class: "die", viewBox: "0 0 64 64", "aria-hidden": true }, ids.map(layer));

/** A die that a screen reader can name. Without a face, it is still in the cup. */
export function dieElement(die, face) {
  const label = face
    ? interpolate(gettext("%(die)s: %(face)s"), { die: dieName(die), face: faceName(face) })
    : dieName(die);
  const props = { class: "die", viewBox: "0 0 64 64", role: "img", "aria-label": label };
  return svg("svg", props, layer(die), layer(face));
}
