// Choices kept in this browser. Storage can be blocked; they then last until the page closes.

const session = new Map();

export function preference(name, fallback) {
  try {
    return JSON.parse(localStorage.getItem(`gamenight:${name}`)) ?? session.get(name) ?? fallback;
  } catch {
    return session.get(name) ?? fallback;
  }
}

export function setPreference(name, value) {
  try {
    localStorage.setItem(`gamenight:${name}`, JSON.stringify(value));
  } catch {
    session.set(name, value);
  }
}

/** Leaves a note for the next page that this tab loads. */
export function leaveNote(name, text) {
  try {
    sessionStorage.setItem(`gamenight:${name}`, text);
  } catch {
    // The next page does without.
  }
}

/** The note that the page before left, once; or null. */
export function takeNote(name) {
  try {
    const text = sessionStorage.getItem(`gamenight:${name}`);
    sessionStorage.removeItem(`gamenight:${name}`);
    return text;
  } catch {
    return null;
  }
}
