// Parts of a page that the server draws, such as a QR code, and that can change while it is open.

/** Fetches the page again, and replaces what is inside each element with `data-fresh` and an id. */
export async function refreshParts() {
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const part of document.querySelectorAll("[data-fresh]")) {
    const fresh = page.getElementById(part.id);
    if (!fresh || fresh.innerHTML === part.innerHTML) continue;
    part.textContent = "";
    part.append(...fresh.childNodes);
  }
}
