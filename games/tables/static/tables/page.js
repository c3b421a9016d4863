// The table page: /t/{code}/.

import { get } from "../games/js/api.js";
import { keepAwake } from "../games/js/awake.js";
import { LONGEST_LIVE_CLOCK } from "../games/js/clock.js";
import { fill, h, pageData, update } from "../games/js/dom.js";
import { gettext, interpolate, ngettext } from "../games/js/i18n.js";
import { announce } from "../games/js/notify.js";
import { play, vibrate } from "../games/js/sound.js";
import { Advice } from "./advice.js";
import { wireControls } from "./controls.js";
import { part, watchTable } from "./live.js";
import { seatInPlace, sittingDown } from "./newcomer.js";
import { dismissHomecoming, drawHoldUp, drawNotices, wireNotices } from "./notices.js";
import { drawPeople, lineButton } from "./people.js";
import { confetti, isHappy, resultSummary } from "./result.js";
import { drawRoom, drawWait, lookAgain, wireRoom } from "./room.js";
import { headline, isMyTurn } from "./status.js";
import { MOST_LISTED } from "./waiting.js";

const RATING_MS = 1000;

const config = pageData("table-config");
const plainTitle = document.title;
let advice = null;
let before = null;
let alerted = null;
let explained = null;

function alertTurn(table, { link, module }) {
  // A turn that is over by the time it is drawn is no news.
  const mine = isMyTurn(table) && link.table.acting.includes(table.you.seat);
  const fresh = mine && alerted !== table.you.seat;
  alerted = mine ? table.you.seat : null;
  document.title = mine ? `▶ ${headline(table, module)} · ${plainTitle}` : plainTitle;
  if (!fresh) return;
  announce(headline(table, module));
  play("turn");
  vibrate([120, 60, 120]);
  // The controls are new, so a keyboard that was on the old ones would start from the page's top.
  if (document.activeElement === document.body) part("board").focus({ preventScroll: true });
}

/** Only history knows every reason, and it rates a match a moment after its end. */
function explainRating(matchId) {
  if (explained === matchId) return;
  explained = matchId;
  part("unrated").hidden = true;
  setTimeout(async () => {
    const match = await get(`matches/${matchId}/`).catch(() => null);
    if (explained !== matchId || !match?.unrated_detail) return;
    part("unrated").textContent = match.unrated_detail;
    part("unrated").hidden = false;
  }, RATING_MS);
}

function drawResult(table, module) {
  part("result").hidden = table.status !== "finished";
  if (part("result").hidden) return;
  update(part("result-summary"), resultSummary(table, module, { linked: config.roams }));
  const open = table.status === "finished" && !table.night;
  part("result-host").hidden = !open || !table.you?.is_host;
  part("result-wait").hidden = !open || !table.you || table.you.is_host;
  const replay = { href: `/matches/${table.match_id}/`, text: gettext("Watch the replay") };
  const mayLook = table.you || table.visibility === "public";
  const links = mayLook ? [replay, ...(module.resultLinks?.(table) ?? [])] : [];
  const others = table.seats.filter(({ player_id: id }) => id && id !== config.playerId);
  if (table.you && config.roams && others.length && table.seats.length <= MOST_LISTED) {
    const players = others.map(({ player_id: id }) => `&player=${id}`).join("");
    links.push({
      href: `/invite/?game=${table.game}${players}`,
      text: gettext("Invite to a game"),
    });
  }
  if (table.you && config.roams) explainRating(table.match_id);
  update(
    part("result-links"),
    links.map(({ href, text }) => h("a", { class: "button", href, "data-key": href }, text)),
  );
  if (before?.status !== "playing") return;
  const happy = isHappy(table);
  play(happy ? "win" : "groan");
  if (happy) fill(part("party"), confetti());
  part("result").focus({ preventScroll: true });
}

function drawFrame(table, link) {
  const watching = link.spectators;
  part("closed").hidden = table.status !== "closed";
  part("voided").hidden = !table.voided;
  part("watching").hidden = !!table.you || table.status === "closed" || !part("join").hidden;
  part("removed").hidden = !!table.you || !config.barred;
  const knowsWhy = config.barred || link.leaving || !part("homecoming").hidden;
  if (table.you || knowsWhy) part("unseated").hidden = true;
  else if (before?.you) part("unseated").hidden = false;
  part("leave").hidden = !table.you || table.status === "closed";
  const chats = config.playerId && part("chat");
  if (chats) part("chat").hidden = false;
  part("story").hidden = !table.match_id && !chats;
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
  if (table.notice?.kind === "kicked") config.barred = true;
  lookAgain(table);
  const inUse = table.status === "playing" || (table.status === "waiting" && !!table.you);
  keepAwake(inUse && table.turn_seconds <= LONGEST_LIVE_CLOCK);
  drawRoom(table, link, config);
  drawNotices(table);
  drawFrame(table, link);
  drawPeople(table, link, config);
  drawResult(table, module);
  advice.draw(table);
  alertTurn(table, live);
  if (before && before.status !== table.status) scrollTo(0, 0);
  before = table;
}

function tick(table) {
  drawHoldUp(table);
  drawWait(table);
}

const talkAction = (line, link) => lineButton(line, link, config);

function onReady(live) {
  advice = new Advice(live, config.game);
  wireRoom(live.link);
  wireNotices(live.link);
  wireControls(live);
}

const ready = watchTable(config, {
  mode: "play",
  before: sittingDown,
  draw,
  tick,
  onReady,
  onMove: dismissHomecoming,
  talkAction,
});

async function onSignedIn(own) {
  Object.assign(config, own);
  const live = await ready;
  if (!live.stage.busy) draw(live.link.table, live);
}

if (!config.playerId) seatInPlace(ready, onSignedIn);
