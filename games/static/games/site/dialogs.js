// Makes every <dialog> safe to use: before iOS 15.4, which has none, and across Back.

function standIn(prototype) {
  Object.defineProperty(prototype, "open", {
    get() {
      return this.hasAttribute("open");
    },
  });
  prototype.showModal = function () {
    this.opener = document.activeElement;
    this.classList.add("by-hand");
    this.setAttribute("role", "dialog");
    this.setAttribute("aria-modal", true);
    this.setAttribute("open", "");
    this.querySelector("button, input, select, textarea, a[href]")?.focus();
  };
  prototype.close = function (value) {
    if (!this.open) return;
    this.returnValue = value ?? this.returnValue;
    this.removeAttribute("open");
    this.opener?.focus();
    this.dispatchEvent(new Event("close"));
  };
  addEventListener("click", (event) => {
    const button = event.target.closest("dialog form[method=dialog] button");
    if (button?.type !== "submit") return;
    event.preventDefault();
    if (button.formNoValidate || button.form.reportValidity()) {
      button.closest("dialog").close(button.value);
    }
  });
  addEventListener("keydown", (event) => event.key === "Escape" && closeDialogs());
}

function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
}

if (!("showModal" in document.createElement("dialog"))) standIn(HTMLUnknownElement.prototype);

// A page that Back restores with a dialog open can stay locked behind it.
addEventListener("pagehide", closeDialogs);

addEventListener("click", (event) => {
  const opener = event.target.closest?.("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
});
