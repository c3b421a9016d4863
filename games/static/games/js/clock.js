let offset = 0;

/** The server's time in milliseconds, however wrong this device's clock is. */
export const serverNow = () => Date.now() + offset;

export function setServerTime(iso) {
  offset = Date.parse(iso) - Date.now();
}

export const secondsSince = (iso) => (serverNow() - Date.parse(iso)) / 1000;
