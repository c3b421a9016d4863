// Tells a browser that is too old, or sends a TV to its plain page. Keep this file in ES5.
// These three came with the newest syntax that the site uses: in Chromium 85, iOS 15, Firefox 91.
if (
  !(
    window.Promise &&
    Promise.any &&
    window.BigInt64Array &&
    Intl.DateTimeFormat.prototype.formatRange
  )
) {
  if (document.getElementById("too-old").getAttribute("data-plain-page")) {
    location.replace(document.getElementById("too-old").getAttribute("data-plain-page"));
  } else document.getElementById("too-old").removeAttribute("hidden");
}
