// What the phone and the TV share: a link, a board and a log, kept in step.

import { setServerTime } from "../games/js/clock.js";
import { fill } from "../games/js/dom.js";
import { refreshParts } from "../games/js/fresh.js";
import { countTimeAway } from "../games/js/players.js";
import { boardFailure, hasView, loadBoard, Stage } from "../games/js/stage.js";
import { TableLink } from "./link.js";
import { MatchLog } from "./log.js";
import { StatusBar } from "./status.js";
import { showTalk } from "./talk.js";

export const part = (id) => document.getElementById(id);

const ADDRESS_MS = 60_000;

function missingBoard(error) {
  console.error(error);
  return { createBoard: (root) => ({ render: () => fill(root, boardFailure()) }) };
}

/** All that the server has put into the page in words, or as a QR code. */
const printed = (table) =>
  JSON.stringify(
    ["options", "visibility", "turn_seconds", "start_when_full", "join_url"].map(
      (key) => table[key],
    ),
  );

/**
 * Calls `draw(table, live)` whenever the page around the board needs drawing, and `tick(table)`
 * each second, but `onReady(live)` first. `talkAction(message, link)` gives a control to put beside
 * a line of chat. It connects once the board has loaded and `before()` has resolved.
 */
export async function watchTable(
  { code, board, table: first },
  { mode, draw, tick, onReady = () => {}, onMove = () => {}, talkAction = () => null, before },
) {
  const module = await loadBoard(board.script).catch(missingBoard);
  await before?.();
  let printedFor = null;
  const log = new MatchLog(part("log"), module, {
    aloud: mode === "play",
    known: (version) => link.eventsAfter(version),
  });
  const status = new StatusBar(part("status"), module, () => link.table);

  const lock = () => part("board").toggleAttribute("data-busy", stage.busy || !!link.pending);

  // Before the stage, so that the socket connects while a slow phone builds the board.
  const link = new TableLink(
    code,
    {
      onTable(table, events) {
        if (events) stage.push(table, events);
        else stage.jump(table);
        lock();
      },
      onChange({ seatsChanged } = {}) {
        // While the board is busy, the newest table is still to be drawn and carries the change.
        if (!stage.table || stage.busy) return;
        // Redrawing the board under a finger would lose the tap, so it is done only for cause.
        if (seatsChanged) stage.push(link.table);
        else draw(link.table, live);
        lock();
      },
      onTalk(message) {
        showTalk(part("talk"), message);
        if (message.type === "chat") log.say(message, talkAction(message, link));
      },
    },
    { spectate: mode === "tv" },
  );

  const stage = new Stage(part("board"), module, {
    mode,
    send(move) {
      if (link.pending) return link.remind();
      if (stage.busy) return;
      onMove(stage.table);
      link.move(stage.table.decision, move);
      live.moves += 1;
      lock();
    },
    onEvent: (event, table) => log.add(event, table),
    onShown(table) {
      log.catchUp(table);
      if (printedFor && printedFor !== printed(table)) refreshParts();
      printedFor = printed(table);
      document.body.dataset.status = table.status;
      document.body.dataset.version = table.version;
      part("board").hidden = !hasView(table);
      status.show(table);
      lock();
      draw(table, live);
    },
  });

  setInterval(() => {
    countTimeAway();
    if (stage.table && !stage.busy) tick(link.table);
  }, 1000);
  // The server's address can change while nothing happens at the table.
  setInterval(
    () => mode === "tv" && link.table?.status === "waiting" && refreshParts(),
    ADDRESS_MS,
  );

  const live = { link, stage, module, moves: 0 };
  onReady(live);
  if (first) {
    setServerTime(first.now);
    link.startFrom(first);
  }
  return live;
}
