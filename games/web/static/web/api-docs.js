const reference = document.getElementById("reference");

globalThis.SwaggerUIBundle({
  domNode: reference,
  url: reference.dataset.schema,
  // Its validator is a service on another host.
  validatorUrl: null,
});
