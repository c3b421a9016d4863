import { gettext } from "./i18n.js";

const TIMEOUT_MS = 12_000;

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
  document.querySelector("meta[name=csrf-token]").content;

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

export const post = (path, body = {}) => request("POST", path, body);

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
