// Plain HTTP has no service worker, and a private window may refuse one. The site works without.

navigator.serviceWorker?.register("/service-worker.js", { updateViaCache: "none" }).catch(() => {});
