"""JSON in and out. Whatever comes in is bounded in size and depth, and free of control text."""

from collections.abc import Iterable
from typing import Any

import msgspec
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer

from games.web import limits, problems
from games.web.text import CONTROL, unwrapped


def _as_text(value: Any) -> str:
    if isinstance(value, Promise | str):
        return "".join(str(value))
    raise NotImplementedError(f"{type(value).__name__} is not JSON.")


encode = msgspec.json.Encoder(enc_hook=_as_text).encode


def decode_object(raw: bytes | str) -> dict[str, Any]:
    """Raises the problem `invalid`."""
    try:
        body = msgspec.json.decode(raw)
    except RecursionError:
        raise _too_deep("body") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        detail = _("That is not valid JSON: %(cause)s") % {"cause": error}
        raise problems.invalid("body", detail) from None
    if not isinstance(body, dict):
        raise problems.invalid("body", _("Send a JSON object."))
    _check(body, "body", depth=1)
    for field, value in body.items():
        _check([value], field, depth=1)
    return body


def _check(values: Iterable[Any], field: str, *, depth: int) -> None:
    for value in values:
        if isinstance(value, str):
            if CONTROL.search(value) and CONTROL.search(unwrapped(value)):
                raise problems.invalid(field, _("Control characters are not allowed."))
        elif isinstance(value, (dict, list)):
            if depth >= limits.NESTING:
                raise _too_deep(field)
            inner = (*value, *value.values()) if isinstance(value, dict) else value
            _check(inner, field, depth=depth + 1)


def _too_deep(field: str) -> problems.Problem:
    detail = _("JSON may be nested at most %(depth)d deep.") % {"depth": limits.NESTING}
    return problems.invalid(field, detail)


class Parser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        raw = stream.read(limits.BODY_BYTES + 1)
        if len(raw) > limits.BODY_BYTES:
            raise problems.too_large(limits.BODY_BYTES)
        return decode_object(raw.removeprefix(b"\xef\xbb\xbf"))


class Renderer(BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, media_type: Any = None, renderer_context: Any = None) -> bytes:
        return b"" if data is None else encode(data)


class AlwaysJSON(BaseContentNegotiation):
    """The API speaks nothing else, so a forgotten Content-Type or Accept header is no error."""

    def select_parser(self, request: Any, parsers: Any) -> Any:
        return parsers[0]

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type
