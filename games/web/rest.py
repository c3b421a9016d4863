"""Django REST framework, fitted to this API's errors, limits and lists."""

from collections.abc import Callable, Iterator
from typing import Any

from django.core import exceptions as django_exceptions
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.utils.urls import replace_query_param

from games.web import address, limits, problems
from games.web.problems import Problem
from games.web.text import clean_text

PAGE_SIZE = 50
# In a request's ASGI scope: whether this is the second run of a long poll.
HAS_WAITED = "gamenight.has_waited"


class TextField(serializers.CharField):
    """A name or a line that other people will see."""

    def __init__(self, *, max_length: int = limits.NAME_LENGTH, **kwargs: Any) -> None:
        super().__init__(max_length=max_length, **kwargs)
        self.longest = max_length

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return clean_text(data, max_length=self.longest)


class CountField(serializers.IntegerField):
    """A whole number that every database can hold."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"min_value": 0, "max_value": limits.LARGEST_INTEGER, **kwargs})


class PageQuery(serializers.Serializer):
    cursor = CountField(required=False, help_text="Follow `next` instead of building this.")


class RequestThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: Any) -> bool:
        if not getattr(request, "scope", {}).get(HAS_WAITED):
            limits.count_request(address.caller(request))
        return True


def validated(serializer: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    checked = serializer(data=data)
    checked.is_valid(raise_exception=True)
    return dict(checked.validated_data)


def listing(results: Any, next_url: str | None = None) -> Response:
    return Response({"results": results, "next": next_url})


def next_page(request: Request, parameter: str, value: int) -> str:
    return replace_query_param(request.build_absolute_uri(), parameter, value)


def paged(request: Request, rows: QuerySet[Any], show: Callable[[Any], Any]) -> Response:
    """Newest first, by primary key, so that a page costs the same however deep it is."""
    cursor = validated(PageQuery, request.query_params).get("cursor")
    if cursor is not None:
        rows = rows.filter(pk__lt=cursor)
    found = list(rows.order_by("-pk")[: PAGE_SIZE + 1])
    page = found[:PAGE_SIZE]
    more = next_page(request, "cursor", page[-1].pk) if len(found) > PAGE_SIZE else None
    return listing([show(row) for row in page], more)


def exception_handler(error: Exception, context: Any) -> HttpResponse | None:
    problem = _as_problem(error)
    return problem.response() if problem else None


def _as_problem(error: Exception) -> Problem | None:
    match error:
        case Problem():
            return error
        case exceptions.ValidationError() | django_exceptions.ValidationError():
            by_field = serializers.as_serializer_error(error)
            errors = {field: list(_messages(found)) for field, found in by_field.items()}
            detail = " ".join(f"{field}: {found[0]}" for field, found in errors.items())
            return Problem("invalid", detail, status=400, errors=errors)
        case exceptions.NotAuthenticated():
            return problems.not_authenticated()
        case exceptions.PermissionDenied() if str(error.detail).startswith("CSRF"):
            detail = _("This page has expired. Reload it and try again.")
            return Problem("csrf_failed", detail, status=403)
        case exceptions.PermissionDenied() | django_exceptions.PermissionDenied():
            return problems.not_staff()
        case Http404():
            return problems.not_found()
        case exceptions.APIException():
            return Problem(error.default_code, str(error.detail), status=error.status_code)
    return None


def _messages(found: Any) -> Iterator[str]:
    if isinstance(found, dict):
        for key, inner in found.items():
            yield from (f"{key}: {message}" for message in _messages(inner))
    elif isinstance(found, list):
        for inner in found:
            yield from _messages(inner)
    else:
        yield str(found)
