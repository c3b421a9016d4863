import { gettext } from "./i18n.js";

const TIMEOUT_MS = 12_000;
const DOUBLE_TAP_MS = 400;

/** A refusal by the API, or no answer at all. `message` is fit to show to a player. */
export class Problem extends Error {
  constructor({ code, detail, errors }, status) {
    super(detail);
    this.code = code;
    this.status = status;
    this.errors = errors ?? {};
  }
}

// The cookie comes first: signing in, also in another tab, replaces the token.
export const csrfToken = () =>
  document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1] ??
  document.querySelector("meta[name=csrf-token]")?.content;

// `crypto.randomUUID` needs a secure context, which the shop's Wi-Fi is not.
export const randomKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** `path` is relative to /api/v1/ unless it starts with a slash. `anonymous` sends no cookie. */
export async function request(method, path, body, { anonymous = false } = {}) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
  let response;
  let text;
  try {
    response = await fetch(path.startsWith("/") ? path : `/api/v1/${path}`, {
      method,
      signal: abort.signal,
      credentials: anonymous ? "omit" : "same-origin",
      headers: {
        Accept: "application/json",
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    text = await response.text();
  } catch {
    const detail = gettext("The game can't be reached. Check your Wi-Fi and try again.");
    throw new Problem({ code: "offline", detail }, 0);
  } finally {
    clearTimeout(timer);
  }
  const data =
    text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : null;
  if (response.ok) return data;
  const detail = gettext("Something went wrong on our side. Try again in a moment.");
  throw new Problem({ code: "unavailable", detail, ...data }, response.status);
}

export const get = (path) => request("GET", path);

let lastPost = null;

/** The same call again, within a double tap or before its answer, shares the first one's answer. */
export function post(path, body = {}) {
  const call = JSON.stringify([path, body]);
  if (lastPost?.call === call) return lastPost.answer;
  const own = { call, answer: request("POST", path, body) };
  lastPost = own;
  const forget = () => {
    if (lastPost === own) lastPost = null;
  };
  const tapped = new Promise((resolve) => setTimeout(resolve, DOUBLE_TAP_MS));
  Promise.all([own.answer, tapped]).then(forget, forget);
  return own.answer;
}

/** Every page of a list. */
export async function getAll(path, options) {
  const results = [];
  for (let next = path; next; ) {
    const page = await request("GET", next, undefined, options);
    results.push(...page.results);
    // Behind a proxy the link may name another scheme or host than this page's.
    const link = page.next && new URL(page.next, location.href);
    next = link && link.pathname + link.search;
  }
  return results;
}
