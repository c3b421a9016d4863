"""An uploaded picture is drawn again, so that nothing but its pixels is ever served."""

import io
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

from games.store import uploads

FILE_BYTES = 4 * 1024 * 1024
PIXELS = 25_000_000
SIDE = 384
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
CONTENT_TYPE = "image/webp"


def redraw(file: IO[bytes]) -> bytes:
    """Raises ValidationError."""
    data = file.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise ValidationError(uploads.too_large(FILE_BYTES))
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as source:
            source.draft(None, (2 * SIDE, 2 * SIDE))
            if source.width * source.height > PIXELS:
                raise Image.DecompressionBombError
            ImageOps.exif_transpose(source, in_place=True)
            picture = _in_eight_bits(source).convert("RGBA")
    except Image.DecompressionBombError:
        detail = _("The picture has more than %(count)d million pixels.")
        raise ValidationError(detail % {"count": PIXELS // 10**6}) from None
    except Exception as error:  # Pillow raises errors of every kind on a broken file.
        raise ValidationError(_("That is not a PNG, JPEG, WebP or GIF picture.")) from error
    picture.thumbnail((SIDE, SIDE))
    picture.info.clear()
    result = io.BytesIO()
    picture.save(result, "WEBP", quality=85)
    return result.getvalue()


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow cuts 16-bit grey off at 255 instead of scaling it, which leaves it white."""
    if not picture.mode.startswith("I"):
        return picture
    wide, clear = picture.convert("I"), picture.info.get("transparency")
    levels = range(1 << 16)
    grey = wide.point([level >> 8 for level in levels], "L")
    opacity = wide.point([0 if level == clear else 255 for level in levels], "L")
    return Image.merge("LA", (grey, opacity))
