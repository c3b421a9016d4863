// The waiting room on a phone: sitting down, and the host's controls.

import { fill, h, icon } from "../js/dom.js";
import { gettext, interpolate } from "../js/i18n.js";
import { announce, confirmDialog } from "../js/notify.js";
import { isMine } from "../js/players.js";
import { play } from "../js/sound.js";
import { part } from "./live.js";
import { drawSeats, freeSeats, waitingFor } from "./waiting.js";

let seatsBefore = null;

export function wireRoom(link) {
  for (const button of document.querySelectorAll("[data-bot]")) {
    button.addEventListener("click", () => link.act("bots", { level: button.dataset.bot }));
  }
  part("start").addEventListener("click", () => {
    const first = part("first-seat").value;
    link.act("start", first ? { first_seat: Number(first) } : {});
  });
  part("companion")?.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await link.act("companions", { name: part("companion-name").value })) event.target.reset();
  });
}

function removeButton(seat, link) {
  const { name } = seat;
  const remove = async () => {
    const question = interpolate(gettext("Remove %(name)s? They can't sit here again."), { name });
    const stranger = seat.kind !== "bot" && !isMine(link.table, seat.seat);
    if (stranger && !(await confirmDialog(question, gettext("Remove")))) return;
    // Seats close up when somebody leaves, so this one may have moved while the host was asked.
    const same = link.table.seats.filter((each) => each.name === name && each.kind === seat.kind);
    const target = same.find((each) => each.seat === seat.seat) ?? same[0];
    if (target) link.act("kick", { seat: target.seat });
  };
  return h(
    "button",
    {
      class: "button quiet icon-only",
      "data-key": `remove-${seat.seat}`,
      onclick: remove,
      "aria-label": interpolate(gettext("Remove %(name)s"), { name }),
    },
    icon("close"),
  );
}

function drawFirstSeat(select, seats) {
  const names = JSON.stringify(seats.map(({ name }) => name));
  if (select.dataset.names === names) return;
  select.dataset.names = names;
  const chosen = select.value && select.selectedOptions[0].text;
  fill(
    select,
    select.options[0],
    seats.map(({ seat, name }) => h("option", { value: seat, selected: name === chosen }, name)),
  );
}

export function drawRoom(table, link, { barred }) {
  const waiting = table.status === "waiting";
  const room = waiting && freeSeats(table) > 0;
  const hosting = waiting && !!table.you?.is_host;
  part("room").hidden = !waiting;
  part("join").hidden = !room || !!table.you || !!table.night || barred;
  part("invite").hidden = !room || !table.you || !!table.night;
  part("add-bot").hidden = !room || !hosting;
  part("host").hidden = part("first").hidden = !hosting;
  if (part("share")) part("share").hidden = !room || !table.you || !!table.night;
  const removable = ({ seat, shared }) =>
    hosting ? seat !== table.host : shared && isMine(table, seat);
  if (waiting) {
    drawSeats(part("seats"), table, (seat) => removable(seat) && removeButton(seat, link));
    drawFirstSeat(part("first-seat"), table.seats);
    part("waiting-for").textContent = waitingFor(table);
    part("start").disabled = table.seats.length < table.min_players;
    for (const { name } of table.seats.slice(seatsBefore ?? table.seats.length)) {
      announce(interpolate(gettext("%(name)s sat down."), { name }));
      play("pop");
    }
  }
  seatsBefore = waiting ? table.seats.length : null;
}
