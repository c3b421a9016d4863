const reference = document.getElementById("reference");

/** "Try it out" sends the site's cookie, which counts only with its CSRF token. */
function withCsrfToken(request) {
  const token = document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];
  if (token && !request.headers.Authorization && request.method !== "GET") {
    request.headers["X-CSRFToken"] = token;
  }
  return request;
}

/** Swagger UI leaves these without a name, or out of the keyboard's reach. */
function mendControls() {
  const name = (selector, label) => {
    for (const control of reference.querySelectorAll(`:is(${selector}):not([aria-label])`)) {
      control.setAttribute("aria-label", label(control));
    }
  };
  name(".body-param__text, .opblock-section-request-body input", () => "Request body");
  name("[data-param-name] :is(input, select)", (it) => it.closest("tr").dataset.paramName);
  name(".close-modal", () => "Close");
  for (const code of reference.querySelectorAll("pre.microlight:not([tabindex])")) {
    code.tabIndex = 0;
  }
}

new MutationObserver(mendControls).observe(reference, { childList: true, subtree: true });

globalThis.SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  // Its validator is a service on another host.
  validatorUrl: null,
  docExpansion: "none",
  // Its colours have too little contrast.
  syntaxHighlight: false,
  requestInterceptor: withCsrfToken,
});
