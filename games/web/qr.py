import segno
from django.utils.safestring import SafeString, mark_safe


def svg(url: str, *, title: str | None = None) -> SafeString:
    """An inline SVG that scales to its container. `title` is its name for screen readers."""
    # `segno.make` would choose Micro QR for short text, which phones cannot read.
    code = segno.make_qr(url, error="m")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))
