// Runs a game's board on a page.

import { fill, h } from "./dom.js";
import { gettext } from "./i18n.js";
import { Playback } from "./playback.js";
import { play } from "./sound.js";

export { hasView } from "./playback.js";

const calm = matchMedia("(prefers-reduced-motion: reduce)");

export const loadBoard = (url) => import(url);

/** What stands in the place of a board that cannot be shown. */
export const boardFailure = () =>
  h(
    "p",
    { class: "notice bad spread", role: "alert" },
    gettext("The board could not be shown. Reload the page, or try a newer browser."),
    h("button", { class: "button", onclick: () => location.reload() }, gettext("Reload")),
  );

/** A board that says so when it cannot draw, until it can again. */
function neverBlank(root, board) {
  const failure = boardFailure();
  return {
    animate: (...step) => board.animate?.(...step),
    showHint: (hint) => board.showHint?.(hint),
    render(table) {
      failure.remove();
      try {
        board.render(table);
      } catch (error) {
        root.prepend(failure);
        throw error;
      }
    },
  };
}

export class Stage extends Playback {
  /** `onEvent(event, table)` follows each event's animation, and `onShown(table)` each render. */
  constructor(root, module, { mode, send = () => {}, onEvent = () => {}, onShown = () => {} }) {
    root.classList.add("board", `board-${mode}`);
    const createBoard = ({ wait, hurried }) => {
      const shell = {
        mode,
        send,
        wait,
        sound: (name) => !hurried() && play(name),
        get motion() {
          return !calm.matches;
        },
      };
      try {
        return neverBlank(root, module.createBoard(root, shell));
      } catch (error) {
        console.error(error);
        return { render: () => fill(root, boardFailure()) };
      }
    };
    super(createBoard, {
      onEvent,
      onShown,
      onSlip: console.error,
      hidden: () => document.hidden,
      later: (action, delay) => setTimeout(action, delay),
    });
  }
}
