from typing import Any

from django import forms
from django.utils.translation import gettext as _


def too_large(limit: int) -> str:
    return _("The file is larger than %(size)d MB.") % {"size": limit >> 20}


class LimitedFileInput(forms.FileInput):
    """The admin's script stops a file past the limit, which the server would cut off unread."""

    def __init__(self, attrs: dict[str, Any] | None = None, *, limit: int) -> None:
        super().__init__(attrs)
        self.limit = limit

    def build_attrs(self, base_attrs: Any, extra_attrs: Any = None) -> dict[str, Any]:
        limit = {"data-limit": str(self.limit), "data-too-large": too_large(self.limit)}
        return super().build_attrs(base_attrs, extra_attrs) | limit
