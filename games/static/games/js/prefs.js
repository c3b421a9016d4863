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
