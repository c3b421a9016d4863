"""The store's logo, or else Mort, in each shape that a phone or a browser asks for."""

import hashlib
import io
import math
import threading
from dataclasses import dataclass
from pathlib import Path

from django.urls import reverse
from PIL import Image, ImageDraw, ImageStat

from games.store.models import Store

Colour = tuple[int, ...]

# `art/favicon.svg` as pixels, since Pillow draws no SVG.
MORT = Path(__file__).with_name("mort.png").read_bytes()
MORT_DIGEST = hashlib.sha256(MORT).hexdigest()[:16]
NIGHT, BONE = (0x17, 0x0F, 0x2B), (0xFF, 0xF6, 0xE3)
# A logo that is darker than this, of 255, would be lost on NIGHT.
DARK = 100
# Android may cut a maskable icon down to a circle of this share of its side.
SAFE_CIRCLE = 0.8
FAVICON_SIDES = (16, 32, 48)


@dataclass(frozen=True)
class Shape:
    side: int
    # How much of the side the logo takes. None fits its corners into the safe circle.
    share: float | None


SHAPES = {
    "tab": Shape(96, 1),
    "192": Shape(192, 0.84),
    "512": Shape(512, 0.84),
    "maskable-192": Shape(192, None),
    "maskable-512": Shape(512, None),
    # An iPhone rounds the corners itself, and turns what is transparent black.
    "apple": Shape(180, 0.76),
}

_drawn: dict[str, dict[str, bytes]] = {}
_drawing = threading.Lock()


def digest(store: Store) -> str:
    return store.logo_digest or MORT_DIGEST


def url(store: Store, shape: str) -> str:
    return reverse("icon", args=[digest(store), shape])


def files(store: Store) -> dict[str, bytes]:
    """A PNG file for each of `SHAPES`, and "favicon". They are drawn once for each logo."""
    with _drawing:
        if digest(store) not in _drawn:
            _drawn.clear()
            _drawn[digest(store)] = draw(bytes(store.logo) if store.logo_digest else MORT)
        return _drawn[digest(store)]


def draw(logo: bytes) -> dict[str, bytes]:
    picture = Image.open(io.BytesIO(logo)).convert("RGBA")
    ground = _ground(picture)
    picture = picture.crop(picture.getbbox())
    icons = {name: _icon(picture, ground, shape) for name, shape in SHAPES.items()}
    favicon = _file(icons["tab"], "ICO", sizes=[(side, side) for side in FAVICON_SIDES])
    return {name: _file(icon, "PNG") for name, icon in icons.items()} | {"favicon": favicon}


def _ground(picture: Image.Image) -> Colour:
    """A logo's own background if it has one, and otherwise one that it stands out against."""
    opacity = picture.getchannel("A")
    if opacity.getextrema() == (255, 255):
        rim = Image.new("L", picture.size)
        ImageDraw.Draw(rim).rectangle((0, 0, rim.width - 1, rim.height - 1), outline=255)
        return tuple(ImageStat.Stat(picture.convert("RGB"), rim).median)
    if not opacity.getbbox():
        return NIGHT
    return BONE if ImageStat.Stat(picture.convert("L"), opacity).mean[0] < DARK else NIGHT


def _icon(picture: Image.Image, ground: Colour, shape: Shape) -> Image.Image:
    if shape.share:
        scale = shape.side * shape.share / max(picture.size)
    else:
        scale = shape.side * SAFE_CIRCLE / math.hypot(*picture.size)
    width, height = (max(1, int(length * scale)) for length in picture.size)
    logo = picture.resize((width, height), Image.Resampling.LANCZOS)
    icon = Image.new("RGB", (shape.side, shape.side), ground)
    icon.paste(logo, ((shape.side - width) // 2, (shape.side - height) // 2), logo)
    return icon


def _file(picture: Image.Image, kind: str, **options: object) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()
