import base64
import hashlib
import io
import logging
import re
from collections.abc import Callable
from typing import Any

from django.core.handlers.asgi import ASGIRequest
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.template import loader
from django.utils.encoding import escape_uri_path
from django.utils.translation import gettext as _

from games.web import address, limits, problems
from games.web.problems import Problem
from games.web.text import CONTROL

logger = logging.getLogger(__name__)

View = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; "
    "form-action 'self'; frame-ancestors {ancestors}; style-src 'self'{styles}; "
    # Older Safari does not count a socket as 'self'.
    "connect-src 'self' ws://{host} wss://{host}"
)


# A table's, night's or series' link, and what a messenger or a sentence left at its end.
_LINK_AND_REST = re.compile(r"(/[tns]/.*[^\W_])([\W_]+)", re.DOTALL)


def content_security_policy(get_response: View) -> View:
    """A view opts into being framed with Django's `xframe_options_exempt`."""

    def middleware(request: HttpRequest) -> HttpResponse:
        host = request.get_host()
        response = get_response(request)
        framed = getattr(response, "xframe_options_exempt", False)
        styles = getattr(request, "allowed_styles", "")
        policy = POLICY.format(ancestors="*" if framed else "'none'", host=host, styles=styles)
        response.headers.setdefault("Content-Security-Policy", policy)
        return response

    return middleware


def allow_style(request: Any, text: str) -> None:
    """Lets the response hold a `<style>` with exactly this text."""
    digest = base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
    request.allowed_styles = f"{getattr(request, 'allowed_styles', '')} 'sha256-{digest}'"


class ProblemMiddleware:
    """Shows every refusal as a problem under /api/, and as a page elsewhere."""

    def __init__(self, get_response: View) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        limit = limits.body_bytes(request.path)
        _measure_chunked_body(request)
        length = request.META.get("CONTENT_LENGTH") or "0"
        if length.isdecimal() and (len(length) > 12 or int(length) > limit):
            return show_problem(request, problems.too_large(limit))
        if tidied := _tidied_link(request):
            return HttpResponseRedirect(tidied)
        # PostgreSQL raises on NUL in any filter.
        if CONTROL.search(request.path):
            return show_problem(request, problems.not_found())
        if "%00" in request.META.get("QUERY_STRING", ""):
            detail = _("Control characters are not allowed.")
            return show_problem(request, problems.invalid("query", detail))
        response = self.get_response(request)
        if _is_api(request) and response.status_code == 301:
            # A missing trailing slash. Clients follow a 301 with a GET, and drop the body.
            response.status_code = 308
        if _is_api(request) and response.status_code >= 400 and _is_page(response):
            return _plain_problem(response.status_code).response()
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OperationalError | InterfaceError):
            return _database_unavailable(request, error)
        return show_problem(request, error) if isinstance(error, Problem) else None


def _tidied_link(request: HttpRequest) -> str | None:
    found = _LINK_AND_REST.fullmatch(request.path)
    if request.method in ("GET", "HEAD") and found and found[2] != "/":
        return escape_uri_path(f"{found[1]}/")
    return None


def _measure_chunked_body(request: HttpRequest) -> None:
    """Sets the length of a chunked body, which DRF and Django would otherwise read as empty."""
    if isinstance(request, ASGIRequest) and "CONTENT_LENGTH" not in request.META:
        body = request._stream
        if size := body.seek(0, io.SEEK_END):
            request.META["CONTENT_LENGTH"] = str(size)
        body.seek(0)


def limit_pages(get_response: View) -> View:
    """The API counts its own requests, once it has read their token."""

    @database_errors_as_problems
    def middleware(request: HttpRequest) -> HttpResponse:
        if not _is_api(request):
            try:
                limits.count_request(address.caller(request))
            except Problem as problem:
                return show_problem(request, problem)
        return get_response(request)

    return middleware


def database_errors_as_problems(middleware: View) -> View:
    """For middleware that reads the database: `process_exception` hears only of views."""

    def guarded(request: HttpRequest) -> HttpResponse:
        try:
            return middleware(request)
        except (OperationalError, InterfaceError) as error:
            return _database_unavailable(request, error)

    return guarded


def _database_unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    logger.error("The database is unavailable: %s", error)
    return show_problem(request, problems.unavailable())


def show_problem(request: HttpRequest, problem: Problem) -> HttpResponse:
    if _is_api(request):
        return problem.response()
    template = loader.select_template([f"{problem.status}.html", "400.html"])
    context: dict[str, Any] = {"problem": problem, "detail": problem.detail}
    # The page around it needs a session and the database, which may be the very problem.
    whole_page = hasattr(request, "user") and problem.status < 500
    page = template.render(context, request if whole_page else None)
    response = HttpResponse(page, status=problem.status)
    if problem.retry_after is not None:
        response["Retry-After"] = problem.retry_after
    return response


def _is_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def _is_page(response: HttpResponse) -> bool:
    return response.get("Content-Type") != problems.CONTENT_TYPE


def _plain_problem(status: int) -> Problem:
    if status == 404:
        return problems.not_found()
    if status >= 500:
        return Problem("server_error", _("Something went wrong on the server."), status=status)
    return Problem("invalid", _("The server cannot read that request."), status=status)
