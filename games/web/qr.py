import io

import segno
from django.core.management.color import supports_color
from django.utils.safestring import SafeString, mark_safe


def svg(url: str, *, title: str | None = None) -> SafeString:
    """An inline SVG that scales to its container. `title` is its name for screen readers."""
    # `segno.make` would choose Micro QR for short text, which phones cannot read.
    code = segno.make_qr(url, error="m")
    return mark_safe(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title=title))


def terminal_lines(url: str) -> list[str]:
    """Drawn light on dark, in colours of its own where the terminal has any."""
    drawing = io.StringIO()
    segno.make_qr(url, error="l").terminal(drawing, compact=True)
    frame = "\033[97;40m{}\033[0m" if supports_color() else "{}"
    return [frame.format(line) for line in drawing.getvalue().splitlines()]
