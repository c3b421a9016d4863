"""An uploaded picture is drawn again, so that nothing but its pixels is ever served."""

import io
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

FILE_BYTES = 4 * 1024 * 1024
PIXELS = 25_000_000
SIDE = 384
FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
CONTENT_TYPE = "image/webp"


def redraw(file: IO[bytes]) -> bytes:
    """Raises ValidationError."""
    data = file.read(FILE_BYTES + 1)
    if len(data) > FILE_BYTES:
        raise ValidationError(
            _("The file is larger than %(size)d MB.") % {"size": FILE_BYTES >> 20}
        )
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as source:
            source.draft(None, (2 * SIDE, 2 * SIDE))
            if source.width * source.height > PIXELS:
                raise Image.DecompressionBombError
            picture = ImageOps.exif_transpose(source).convert("RGBA")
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
