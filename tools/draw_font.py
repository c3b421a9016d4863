# /// script
# dependencies = ["brotli", "fonttools", "shapely"]
# ///
"""Draws the site's display lettering: `uv run tools/draw_font.py`.

Each letter is a few pen strokes, as an SVG path in a box ten units high. The strokes are
thickened, and each letter leans a little in its own way.
"""

import math
import unicodedata
from pathlib import Path
from typing import Any

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.basePen import BasePen
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.svgLib.path import parse_path
from shapely import LineString, affinity, get_parts, unary_union
from shapely.geometry.polygon import orient

TARGET = Path(__file__).parent.parent / "games/static/games/fonts/shamble.woff2"
UNITS = 56
CAPITAL_HEIGHT, SMALL_HEIGHT = 1.0, 0.82
PEN_RADIUS = 1.3
MARGIN = 26
BOWL = "M4 0C9.3 0 9.3 10 4 10C-1.3 10 -1.3 0 4 0"
STROKES = {
    "A": "M0 10L3.4 0H4L7.4 10M1.2 7.4H6.2",
    "B": "M0 0V10H3C7.4 10 7.4 4.8 2.6 4.8H0H2.4C6.4 4.8 6.4 0 2.4 0H0",
    "C": "M6.6 1C3 -1.4 0 1.4 0 5S3 11.4 6.6 9",
    "D": "M0 0V10H2C8.4 10 8.4 0 2 0H0",
    "E": "M5.4 0H0V10H5.6M0 4.9H4.2",
    "F": "M5.4 0H0V10M0 5.2H4.2",
    "G": "M6.6 0.9C3 -1.3 0 1.4 0 5S3 11.2 7 9.2V5.6H4.4",
    "H": "M0 0V10M6.4 0V10M0 5.2H6.4",
    "I": "M0 0V10",
    "J": "M4.8 0V7C4.8 10.6 1 10.8 0 8.4",
    "K": "M0 0V10M6 0L0 6M2.4 4.4L6.4 10",
    "L": "M0 0V10H5.2",
    "M": "M0 10L0.6 0L4.6 7L8.6 0L9.2 10",
    "N": "M0 10V0L6.6 10V0",
    "O": BOWL,
    "P": "M0 10V0H2.6C7.2 0 7.2 6 2.6 6H0",
    "Q": BOWL + "M5 7.4L8 11",
    "R": "M0 10V0H2.6C7 0 7 5.6 2.6 5.6H0M3 5.8L6.2 10",
    "S": "M5.6 0.8C1 -1.8 -2.4 3.4 3 4.9S5 12 0 9",
    "T": "M0 0H7M3.5 0V10",
    "U": "M0 0V6.4C0 11.2 6.6 11.2 6.6 6.4V0",
    "V": "M0 0L3.5 10H3.7L7.2 0",
    "W": "M0 0L2.4 10L5.4 2.4L8.4 10L10.8 0",
    "X": "M0 0L6.6 10M6.6 0L0 10",
    "Y": "M0 0L3.4 5.6L6.8 0M3.4 5.6V10",
    "Z": "M0.2 0H6.2L0 10H6.4",
    "0": "M3 0C7 0 7 10 3 10C-1 10 -1 0 3 0",
    "1": "M0 2L3 0V10",
    "2": "M0.2 1.4C3 -2 9 1.6 3.4 6.4L0 10H6",
    "3": "M0.3 0.8C5.6 -2 7.6 4.2 2.4 4.8C8.4 5 6 12.2 0 9.2",
    "4": "M4.8 10V0H4.4L0 7H6.6",
    "5": "M5.4 0H0.9L0.5 4.4C7.6 2.4 7.6 12.6 0 9.3",
    "6": "M4.8 0Q0 0.4 0 6.6C0 11.2 6 11.2 6 7C6 3.4 1 3.4 0 6.4",
    "7": "M0 0H6L2.2 10",
    "8": "M3 4.7C-0.6 4.4 -0.4 0 3 0S6.6 4.4 3 4.7C-1.2 5 -1 10 3 10S7.2 5 3 4.7",
    "9": "M1.2 10Q6 9.6 6 3.4C6 -1.2 0 -1.2 0 3C0 6.6 5 6.6 6 3.6",
    "!": "M0.3 0L0 6M0 10h0.01",
    "?": "M0 1.2C2.6 -2 8.6 1.6 2.6 5.4V6M2.6 10h0.01",
    "¡": "M0.3 1.5h0.01M0.3 5.5L0 11.5",
    "¿": "M3 1.5h0.01M3 5.5V6.1C-3 9.9 3 13.5 5.6 10.3",
    "«": "M2 3.4L0 5.8L2 8.2M5.8 3.4L3.8 5.8L5.8 8.2",
    "»": "M0 3.4L2 5.8L0 8.2M3.8 3.4L5.8 5.8L3.8 8.2",
    "º": "M1.9 0C4.5 0 4.5 4.2 1.9 4.2C-0.7 4.2 -0.7 0 1.9 0",
    ".": "M0 10h0.01",
    "…": "M0 10h0.01M3.6 10h0.01M7.2 10h0.01",
    ",": "M0.6 9.8L0 11.6",
    ":": "M0 4h0.01M0 10h0.01",
    "'": "M0.3 0L0 2",
    "\N{RIGHT SINGLE QUOTATION MARK}": "M0.5 0L0 2",
    "-": "M0 6H3",
    "+": "M0 5.6H5.6M2.8 2.8V8.4",
    "/": "M4 0L0 10",
    "(": "M2 -0.5Q-2 5 2 10.5",
    ")": "M0 -0.5Q4 5 0 10.5",
}
# Centred over the letter, and drawn with a finer pen.
ACCENTS = {
    "\u0300": "M-1 -4L0.8 -3",
    "\u0301": "M1 -4L-0.8 -3",
    "\u0302": "M-1.8 -3L0 -4.2L1.8 -3",
    "\u0303": "M-2.2 -3C-1 -5 1 -2 2.2 -4",
    "\u0308": "M-1.6 -3.5v0.3M1.6 -3.5v0.3",
    "\u030a": "M0 -3.6v0.4",
    "\u030c": "M-1.8 -4.2L0 -3L1.8 -4.2",
    "\u0327": "M0.4 11Q1.6 13 -0.8 13.2",
}

Point = tuple[float, float]


class Tracer(BasePen):
    """Turns a path into lines of points."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[list[Point]] = []

    def _moveTo(self, point: Point) -> None:
        self.lines.append([point])

    def _lineTo(self, point: Point) -> None:
        self.lines[-1].append(point)

    def _curveToOne(self, *controls: Point) -> None:
        xs, ys = zip(self.lines[-1][-1], *controls, strict=True)
        for step in range(1, 25):
            t = step / 24
            weights = [math.comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)]
            x, y = (sum(w * v for w, v in zip(weights, axis, strict=True)) for axis in (xs, ys))
            self.lines[-1].append((x, y))


def trace(path: str) -> Any:
    tracer = Tracer()
    parse_path(path, tracer)
    return unary_union([LineString(line) for line in tracer.lines])


def outline(character: str) -> Any | None:
    letter, *marks = character if character in STROKES else unicodedata.normalize("NFD", character)
    if letter.upper() not in STROKES or any(mark not in ACCENTS for mark in marks):
        return None
    height = SMALL_HEIGHT if letter.islower() else CAPITAL_HEIGHT
    size = {"xfact": (1 + height) / 2, "yfact": height, "origin": (0, 10)}
    strokes = affinity.scale(trace(STROKES[letter.upper()]), **size)
    shape = strokes.buffer(PEN_RADIUS)
    middle = (strokes.bounds[0] + strokes.bounds[2]) / 2
    for mark in marks:
        accent = affinity.scale(trace(ACCENTS[mark]), **size)
        shape |= affinity.translate(accent, middle).buffer(0.8)
    if letter.isalpha():
        shape = affinity.rotate(shape, ord(letter) * 5 % 7 - 3)
        shape = affinity.translate(shape, yoff=(ord(letter) * 3 % 5 - 2) * 0.13)
    left, baseline = MARGIN - shape.bounds[0] * UNITS, (10 + PEN_RADIUS) * UNITS
    return affinity.affine_transform(shape, [UNITS, 0, 0, -UNITS, left, baseline]).simplify(1.2)


def glyph(shape: Any) -> Any:
    pen = TTGlyphPen(None)
    for part in get_parts(shape):
        polygon = orient(part, sign=-1)
        for ring in (polygon.exterior, *polygon.interiors):
            first, *rest = [(round(x), round(y)) for x, y in ring.coords[:-1]]
            pen.moveTo(first)
            for point in rest:
                pen.lineTo(point)
            pen.closePath()
    return pen.glyph()


def main() -> None:
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "space": TTGlyphPen(None).glyph()}
    metrics = {".notdef": (500, 0), "space": (270, 0)}
    names = {ord(" "): "space"}
    for character in sorted({*map(chr, range(0x21, 0x100)), *STROKES, *"ČčĚěŘřŠšŽžĆćŃńŚśŹź"}):
        if (shape := outline(character)) is not None:
            name = names[ord(character)] = f"uni{ord(character):04X}"
            glyphs[name] = glyph(shape)
            metrics[name] = (round(shape.bounds[2]) + MARGIN, MARGIN)
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap(names)
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(metrics)
    font.setupHorizontalHeader(ascent=920, descent=-260)
    font.setupNameTable({"familyName": "Shamble", "styleName": "Regular"})
    font.setupOS2(sTypoAscender=920, sTypoDescender=-260, usWinAscent=920, usWinDescent=260)
    font.setupPost(keepGlyphNames=False)
    font.font.flavor = "woff2"
    font.save(TARGET)


if __name__ == "__main__":
    main()
