// Long polls, which follow a table or a night where sockets are blocked. It touches no page.

import { pause, request } from "./api.js";

// Who is away is no part of a version, so this is also how late that news can be.
const WAIT_SECONDS = 10;
const BREATH_MS = 1000;

/** Give it to a `LiveSocket` as `poll`, which then runs it while sockets are blocked. */
export class LongPoll {
  #options;
  #abort = null;

  /**
   * `path` is of the API and may have a query. `counter` names the field of its answer that rises
   * with each change. `onAnswer(answer)` is awaited, and also hears answers with nothing new.
   */
  constructor({ path, counter, onAnswer, anonymous = false, ask = request }) {
    this.#options = { path, counter, onAnswer, anonymous, ask };
  }

  /** Starts afresh, and asks until `stop`. `onFailure(problem)` hears of each failed request. */
  async start(onFailure) {
    this.stop();
    this.#abort = new AbortController();
    const { signal } = this.#abort;
    const { path, counter, onAnswer, anonymous, ask } = this.#options;
    const options = { anonymous, signal, waitSeconds: WAIT_SECONDS };
    let after = null;
    while (!signal.aborted) {
      const query = `${path.includes("?") ? "&" : "?"}after=${after}&wait=${WAIT_SECONDS}`;
      // Without news, nothing makes it ask more often than this: not even a cache on the way.
      let breath = pause(BREATH_MS);
      try {
        const answer = await ask("GET", after === null ? path : path + query, undefined, options);
        if (signal.aborted) return;
        await onAnswer(answer);
        if (answer[counter] !== after) breath = null;
        after = answer[counter];
      } catch (problem) {
        if (signal.aborted) return;
        onFailure(problem);
        breath = pause(2 * BREATH_MS + 1000 * (problem.retryAfter ?? 0));
      }
      await breath;
    }
  }

  stop() {
    this.#abort?.abort();
  }
}
