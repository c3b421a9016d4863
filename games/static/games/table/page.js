// The table page: /t/{code}/.

import { fill, h, pageData } from "../js/dom.js";
import { gettext, interpolate, ngettext } from "../js/i18n.js";
import { announce } from "../js/notify.js";
import { isMine } from "../js/players.js";
import { play, vibrate } from "../js/sound.js";
import { Advice } from "./advice.js";
import { wireControls } from "./controls.js";
import { part, watchTable } from "./live.js";
import { confetti, iWon, resultSummary } from "./result.js";
import { drawRoom, wireRoom } from "./room.js";
import { headline, isMyTurn } from "./status.js";

const config = pageData("table-config");
const plainTitle = document.title;
let advice = null;
let before = null;
let alerted = null;

function alertTurn(table, { link, module }) {
  // A turn that is over by the time it is drawn is no news.
  const mine = isMyTurn(table) && table.to_act === link.table.to_act;
  const fresh = mine && alerted !== table.to_act;
  alerted = mine ? table.to_act : null;
  document.title = mine ? `▶ ${headline(table, module)} · ${plainTitle}` : plainTitle;
  if (!fresh) return;
  announce(headline(table, module));
  play("turn");
  vibrate([120, 60, 120]);
  // The controls are new, so a keyboard that was on the old ones would start from the page's top.
  if (document.activeElement === document.body) part("board").focus({ preventScroll: true });
}

function drawResult(table, module) {
  part("result").hidden = table.status !== "finished";
  if (part("result").hidden) return;
  fill(part("result-summary"), resultSummary(table, module));
  const open = table.status === "finished" && !table.night;
  part("result-host").hidden = !open || !table.you?.is_host;
  part("result-wait").hidden = !open || !table.you || table.you.is_host;
  const replay = { href: `/matches/${table.match_id}/`, text: gettext("Watch the replay") };
  const mayLook = table.you || table.visibility === "public";
  const links = mayLook ? [replay, ...(module.resultLinks?.(table) ?? [])] : [];
  fill(
    part("result-links"),
    links.map(({ href, text }) => h("a", { class: "button", href, "data-key": href }, text)),
  );
  if (before?.status !== "playing") return;
  const happy = iWon(table) || !table.you;
  play(happy ? "win" : "groan");
  if (happy) fill(part("party"), confetti());
  part("result").focus({ preventScroll: true });
}

function drawNotices(table, link) {
  const watching = link.spectators;
  const standIn = table.seats.some((seat) => seat.stand_in && isMine(table, seat.seat));
  part("stand-in").hidden = table.status !== "playing" || !standIn;
  part("paused").hidden = table.status !== "playing" || !table.paused;
  part("closed").hidden = table.status !== "closed";
  part("watching").hidden = !!table.you || table.status === "closed" || !part("join").hidden;
  if (table.you) part("unseated").hidden = true;
  else if (config.barred) part("unseated").hidden = false;
  part("leave").hidden = !table.you || table.status === "closed";
  part("story").hidden = !table.match_id && !part("chat");
  part("banter").hidden = table.status === "closed";
  part("commitment").textContent = table.commitment;
  part("spectators").hidden = !watching;
  part("spectators").textContent = interpolate(
    ngettext("%(count)s watching", "%(count)s watching", watching),
    { count: watching },
  );
}

function draw(table, live) {
  const { link, module } = live;
  if (before?.you && !table.you && !link.leaving) config.barred = true;
  drawRoom(table, link, config);
  drawNotices(table, link);
  drawResult(table, module);
  advice.draw(table);
  alertTurn(table, live);
  if (before && before.status !== table.status) scrollTo(0, 0);
  before = table;
}

watchTable(config, { mode: "play", draw }).then((live) => {
  advice = new Advice(live, config.game);
  wireRoom(live.link);
  wireControls(live);
});
