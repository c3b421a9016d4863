"""The nights' routes. They only translate; `decide/` has the rules."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec
from django import urls
from django.db import connection, transaction
from django.http import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import AllowAny, BasePermission, IsAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from games.accounts.access import devices
from games.accounts.access.authentication import signed_in_user
from games.accounts.access.links import Link
from games.accounts.access.roles import IsStaffOrHelper
from games.accounts.identity.locking import lock_accounts
from games.accounts.models import User
from games.history import real as history
from games.nights import browsers, returning, selectors, services, storage
from games.nights.commit import has_steps_to_take
from games.nights.decide import attendance, state
from games.nights.models import Attendee, Night
from games.nights.topics import night_topic
from games.nights.wire import audit, console, exports, readings, serializers, shapes, snapshots
from games.people import renaming
from games.realtime import polling
from games.web import address, lanes, qr
from games.web.problems import Problem
from games.web.rest import PAGE_SIZE, PageQuery, listing, paged, validated
from games.web.schema import component, page_of

View = Callable[..., HttpResponseBase]

# No route answers with it, so nothing else would put it in the schema.
component(shapes.NightMessage)

NIGHT, CONSOLE = {200: component(shapes.NightView)}, {200: component(shapes.NightConsole)}
CSV = {(200, "text/csv"): OpenApiTypes.STR}
LEAN = OpenApiParameter(
    "lean",
    OpenApiTypes.INT,
    description="With 1, only the reader's table, and the top ten with the reader's row.",
)
_revisions = polling.FeedVersions(night_topic, selectors.revisions)


class PlayerLink(Link):
    """`qr` is the same link as an inline SVG picture."""

    qr: str


def night_view(
    method: str,
    responses: dict[Any, Any],
    *,
    body: type[Serializer] | None = None,
    query: Sequence[Any] = (),
    permission: type[BasePermission] = IsStaffOrHelper,
    named_after: Callable[..., Any] | None = None,
) -> Callable[[View], View]:
    """Makes a view of a function that takes the request, the night, and the checked body.

    The schema gets the function's name and docstring.
    """

    def make(handle: View) -> View:
        named = named_after or handle
        audience = "Hosts only. " if permission is IsStaffOrHelper else ""

        @extend_schema(
            operation_id=named.__name__,
            description=f"{audience}{named.__doc__ or ''}".strip(),
            parameters=query,
            request=body,
            responses=responses,
        )
        def answer(self: APIView, request: Request, code: str, **path: Any) -> HttpResponseBase:
            night = selectors.find_night(code, caller=address.caller(request))
            sent = request.data if method == "post" else {}
            given = (body or Serializer)(data=sent, context={"night": night})
            given.is_valid(raise_exception=True)
            return handle(request, night, **path, **given.validated_data)

        view: Any = type("View", (APIView,), {method: answer, "permission_classes": [permission]})
        return view.as_view()

    return make


def player_act(
    route: str,
    service: Callable[..., int | None],
    body: type[Serializer] | None = None,
    *,
    at_the_door: bool = False,
) -> urls.URLPattern:
    """A route that hands its body to a service, and answers with the night.

    One `at_the_door` also tells the service about the caller's browser.
    """

    @night_view(
        "post", NIGHT, body=body, query=[LEAN], permission=IsAuthenticated, named_after=service
    )
    def act(request: Request, night: Night, **arguments: Any) -> Response:
        if at_the_door:
            arguments["browser"] = browsers.describe(request)
        player = service(code=night.code, user=signed_in_user(request), **arguments)
        response = _night_response(request, night)
        if request.auth is None:
            browsers.remember_player(response, player)
        return response

    return urls.path(route, act)


def host_act(
    route: str, service: Callable[..., None], body: type[Serializer] | None = None
) -> urls.URLPattern:
    """A host's act, which is logged. It answers with the console."""

    @night_view("post", CONSOLE, body=body, named_after=service)
    def act(request: Request, night: Night, **arguments: Any) -> Response:
        host = signed_in_user(request)
        service(code=night.code, by=host, **arguments)
        return _once_whole(night, lambda: console.describe(night, host))

    return urls.path(route, act)


class NightsView(APIView):
    permission_classes = [IsStaffOrHelper]

    @extend_schema(
        operation_id="list_nights",
        parameters=[PageQuery],
        responses={200: page_of(shapes.NightSummary)},
    )
    def get(self, request: Request) -> Response:
        """Hosts only. The newest first."""
        return paged(request, Night.objects.filter(hidden=False), snapshots.summary)

    @extend_schema(
        operation_id="create_night",
        request=serializers.NewNightSerializer,
        responses={201: component(shapes.NightView)},
    )
    def post(self, request: Request) -> Response:
        """Hosts only: staff and helpers."""
        body = validated(serializers.NewNightSerializer, request.data)
        night = services.create_night(by=signed_in_user(request), **body)
        return Response(_for_reader(request, night), status=201)


class MyNightsView(APIView):
    @extend_schema(
        operation_id="list_my_nights",
        parameters=[PageQuery],
        responses={200: page_of(shapes.MyNight)},
    )
    def get(self, request: Request) -> Response:
        """The nights where the caller has signed up or checked in, the newest first."""
        user_id = signed_in_user(request).pk
        nights = selectors.with_own_part(selectors.nights_of(user_id), user_id)
        return paged(request, nights, snapshots.my_night)


@night_view("get", NIGHT, query=[LEAN, polling.PollQuery], permission=AllowAny)
def get_night(request: Request, night: Night) -> HttpResponseBase:
    """The socket /ws/v1/nights/{code}/ pushes the same, as `NightMessage`."""
    parked = polling.park(request, _revisions.watch, night.code, version=selectors.revision(night))
    return Response(_for_reader(request, night)) if parked is None else parked


@night_view(
    "post", NIGHT, body=serializers.PlaceAnswerSerializer, query=[LEAN], permission=IsAuthenticated
)
def answer_place_request(request: Request, night: Night, /, **answer: Any) -> Response:
    """Lets another browser in as the person it says it is, or not. For them, and for hosts."""
    user, device = signed_in_user(request), devices.device_of(request)
    returning.answer_place_request(night=night, user=user, device=device, **answer)
    return _night_response(request, night)


@night_view("get", CONSOLE)
def get_night_console(request: Request, night: Night) -> Response:
    return Response(console.describe(night, signed_in_user(request)))


@night_view("get", {200: page_of(audit.NightAct)}, query=[PageQuery])
def list_night_acts(request: Request, night: Night) -> Response:
    """Who did what, the newest first."""
    response = paged(request, audit.entries(night), lambda entry: entry)
    response.data["results"] = audit.describe(response.data["results"])
    return response


@night_view("post", {201: component(shapes.NightRound)}, body=serializers.NewRoundSerializer)
def create_round(request: Request, night: Night, **choices: Any) -> Response:
    """Seats everyone who is here and starts them. It replaces a draft."""
    round = services.create_round(code=night.code, by=signed_in_user(request), **choices)
    if not night.rounds.filter(pk=round.pk).exists():
        detail = _("Time was called, but then too few people were left for a round.")
        raise Problem("not_enough_players", detail)

    def describe() -> shapes.NightRound:
        stored = next(iter(storage.select(state.Round, pk=round.pk)), round)
        return snapshots.describe_round(stored, storage.select(state.Table, round=round.pk))

    return _once_whole(night, describe, status=201)


@night_view(
    "post",
    {201: component(shapes.NightTable)},
    body=serializers.NewRealTableSerializer,
    permission=IsAuthenticated,
)
def open_real_table(request: Request, night: Night, **choices: Any) -> Response:
    """For a host, or one of its players. They are in no round until it has a result."""
    opened = services.open_real_table(code=night.code, user=signed_in_user(request), **choices)
    rendering = readings.current(night.code)
    return Response(rendering.table(rendering.state.find_table(opened.code)), status=201)


@night_view("get", {200: component(shapes.RealGames)}, permission=IsAuthenticated)
def list_real_games(request: Request, night: Night) -> Response:
    """The games that were played at real tables before, the most played first."""
    return listing(history.names())


@night_view("get", {200: page_of(shapes.FreePlayer)}, permission=IsAuthenticated)
def list_free_players(request: Request, night: Night) -> Response:
    """Those who are in the shop and at no table."""
    return listing(readings.current(night.code).free_players())


@night_view("get", {200: page_of(shapes.Regular)}, query=[serializers.SearchQuery])
def list_regulars(request: Request, night: Night) -> Response:
    """People who came before and are not here, first those with no phone."""
    search = validated(serializers.SearchQuery, request.query_params).get("q", "")
    found = selectors.regulars(night, search)[:PAGE_SIZE]
    columns = ("user_id", "user__display_name", "nights", "has_phone")
    return listing([shapes.Regular(*(row[column] for column in columns)) for row in found])


@night_view("post", {201: component(PlayerLink)})
def lend_phone(request: Request, night: Night, player: int) -> Response:
    """A one-time link that signs another device in as this player."""
    link = services.lend_phone(code=night.code, by=signed_in_user(request), player=player)
    return Response(PlayerLink(link.url, link.expires_at, str(qr.svg(link.url))), status=201)


@night_view("get", CSV)
def get_standings_csv(request: Request, night: Night) -> HttpResponseBase:
    """UTF-8 with a byte order mark, for spreadsheets."""
    lanes.HEAVY.enter()
    return exports.standings_csv(night)


@night_view("get", CSV)
def get_attendance_csv(request: Request, night: Night) -> HttpResponseBase:
    """UTF-8 with a byte order mark, for spreadsheets."""
    lanes.HEAVY.enter()
    return exports.attendance_csv(night)


def rename_player(*, code: str, by: User, player: int, name: str) -> None:
    """A guest's account is renamed too. A member keeps their own name outside this night."""
    user = selectors.user_of(code, player)
    lanes.HEAVY.enter()
    with transaction.atomic():
        lock_accounts(user)
        services.hosted(attendance.rename_player)(code=code, by=by, player=player, name=name)
        # A helper could otherwise check in any guest who is at home, only to rename them.
        here = Attendee.objects.filter(pk=player, unverified=False, night__ended_at=None)
        if user.is_guest and user.is_active and (by.is_staff or here.exists()):
            renaming.rename(user=user, display_name=name)


def _night_response(request: Request, night: Night) -> Response:
    return _once_whole(night, lambda: _for_reader(request, night))


def _for_reader(request: Request, night: Night) -> shapes.NightView | msgspec.Raw:
    rendering, reader = readings.current(night.code), request.user.pk
    if request.query_params.get("lean") == "1":
        return rendering.lean(reader)
    return msgspec.Raw(rendering.for_reader(reader))


def _once_whole(night: Night, describe: Callable[[], Any], *, status: int = 200) -> Response:
    """A request with a key is one transaction, and the steps of its act come after that."""
    response = Response(describe(), status=status)
    if connection.in_atomic_block and has_steps_to_take(night.code):
        response.afresh = describe  # type: ignore[attr-defined]
    return response
