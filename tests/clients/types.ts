// Compiles only if each game has types of its own. A line that is expected to fail must fail.

import type { components } from "./schema.js";

type Schemas = components["schemas"];

export function read(message: Schemas["ServerMessage"]): unknown[] {
  if (message.type !== "update") return [];
  if (message.game === "grave-digger") {
    const clue: number | undefined = message.table.you?.empty_grave;
    const graves: number = message.table.options.graves;
    // @ts-expect-error
    return [clue, graves, message.table.you?.hand];
  }
  if (message.game === "not-another-zombie-game") {
    const hand: string[] | undefined = message.table.you?.hand;
    // @ts-expect-error
    return [hand, message.events.filter((event) => event.type === "rolled")];
  }
  if (message.game !== "zombie-dice") return [];
  const scores: number[] | undefined = message.table.view.scores;
  const rerolled = message.events.map((event) => (event.type === "rolled" ? event.rerolled : 0));
  // @ts-expect-error: a field at its default is left out
  const always: number[] = rerolled;
  // @ts-expect-error
  return [scores, always, message.table.view.draw_pile];
}
