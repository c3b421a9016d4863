"""The nights' routes. They only translate; `services`, `rounds` and `attendance` decide."""

from collections.abc import Callable
from typing import Any

import msgspec
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from games.accounts.access import devices
from games.accounts.access.authentication import signed_in_user
from games.accounts.access.links import Link
from games.accounts.access.roles import IsStaffOrHelper
from games.nights import browsers, selectors, services
from games.nights.models import Night
from games.nights.running import attendance, audit, returning, rounds
from games.nights.running.locking import night_topic
from games.nights.wire import my_nights, readings, serializers, snapshots
from games.nights.wire.shapes import NightConsole, NightMessage, NightRound, NightSummary, NightView
from games.nights.wire.snapshots import NightRendering
from games.realtime import polling
from games.web import address, lanes, qr
from games.web.rest import PageQuery, paged, validated
from games.web.schema import component, page_of

# No route answers with it, so nothing else would put it in the schema.
component(NightMessage)

LEAN = OpenApiParameter(
    "lean",
    OpenApiTypes.INT,
    description="With 1, only the reader's table, and the top ten with the reader's row.",
)
_revisions = polling.FeedVersions(night_topic, selectors.revisions)


class PlayerLink(Link):
    """`qr` is the same link as an inline SVG picture."""

    qr: str


def find_night(request: Request, code: str) -> Night:
    return selectors.find_night(code, caller=address.caller(request))


def night_response(request: Request, night: Night, *, status: int = 200) -> Response:
    rendering, reader = readings.current(night), request.user.pk
    if request.query_params.get("lean") == "1":
        return Response(rendering.lean(reader), status=status)
    return Response(msgspec.Raw(rendering.for_reader(reader)), status=status)


def console_response(request: Request, night: Night) -> Response:
    reader = signed_in_user(request).pk
    return _once_whole(night, lambda: NightRendering(night, all_tables=True).console(reader))


def _once_whole(night: Night, describe: Callable[[], Any], *, status: int = 200) -> Response:
    """A request with a key is one transaction, and a large act's chores come after it."""

    def afresh() -> Any:
        night.refresh_from_db()
        return describe()

    response = Response(describe(), status=status)
    if night.chores:
        response.afresh = afresh  # type: ignore[attr-defined]
    return response


class HostView(APIView):
    permission_classes = [IsStaffOrHelper]


class NightsView(HostView):
    @extend_schema(
        operation_id="list_nights", parameters=[PageQuery], responses={200: page_of(NightSummary)}
    )
    def get(self, request: Request) -> Response:
        """Hosts only. The newest first."""
        return paged(request, Night.objects.all(), snapshots.summary)

    @extend_schema(
        operation_id="create_night",
        request=serializers.NewNightSerializer,
        responses={201: component(NightView)},
    )
    def post(self, request: Request) -> Response:
        """Hosts only: staff and helpers."""
        body = validated(serializers.NewNightSerializer, request.data)
        night = services.create_night(by=signed_in_user(request), **body)
        return night_response(request, night, status=201)


class OneNightView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="get_night",
        parameters=[LEAN, polling.PollQuery],
        responses={200: component(NightView)},
    )
    def get(self, request: Request, code: str) -> HttpResponseBase:
        """The socket /ws/v1/nights/{code}/ pushes the same, as `NightMessage`."""
        night = find_night(request, code)
        revision = selectors.revision(night)
        parked = polling.park(request, _revisions.watch, night.code, version=revision)
        return night_response(request, night) if parked is None else parked


class MyNightsView(APIView):
    @extend_schema(
        operation_id="list_my_nights",
        parameters=[PageQuery],
        responses={200: page_of(my_nights.MyNight)},
    )
    def get(self, request: Request) -> Response:
        """The nights where the caller has signed up or checked in, the newest first."""
        return paged(request, my_nights.my_nights(signed_in_user(request).pk), my_nights.my_night)


class PlaceAnswerView(APIView):
    @extend_schema(
        operation_id="answer_place_request",
        parameters=[LEAN],
        request=serializers.PlaceAnswerSerializer,
        responses={200: component(NightView)},
    )
    def post(self, request: Request, code: str) -> Response:
        """Lets another browser in as the person it says it is, or not. For them, and for hosts."""
        night = find_night(request, code)
        returning.answer_place_request(
            code=night.code,
            user=signed_in_user(request),
            device=devices.device_of(request),
            **validated(serializers.PlaceAnswerSerializer, request.data),
        )
        night.refresh_from_db()
        return night_response(request, night)


class ConsoleView(HostView):
    @extend_schema(operation_id="get_night_console", responses={200: component(NightConsole)})
    def get(self, request: Request, code: str) -> Response:
        """Hosts only."""
        return console_response(request, find_night(request, code))


class LogView(HostView):
    @extend_schema(
        operation_id="list_night_acts",
        parameters=[PageQuery],
        responses={200: page_of(audit.NightAct)},
    )
    def get(self, request: Request, code: str) -> Response:
        """Hosts only. Who did what, the newest first."""
        return paged(request, audit.acts(find_night(request, code)), audit.describe)


class RoundsView(HostView):
    @extend_schema(
        operation_id="create_round",
        request=serializers.NewRoundSerializer,
        responses={201: component(NightRound)},
    )
    def post(self, request: Request, code: str) -> Response:
        """Hosts only. Seats everyone who is here and starts them. It replaces a draft."""
        night = find_night(request, code)
        body = validated(serializers.NewRoundSerializer, request.data)
        round = rounds.create_round(code=night.code, by=signed_in_user(request), **body)
        night.refresh_from_db()

        def describe() -> NightRound:
            evening = selectors.evening(night)
            return snapshots.describe_round(evening, evening.rounds.get(round.pk, round))

        return _once_whole(night, describe, status=201)


class LinkView(HostView):
    @extend_schema(operation_id="lend_phone", request=None, responses={201: component(PlayerLink)})
    def post(self, request: Request, code: str, player: int) -> Response:
        """Hosts only. A one-time link that signs another device in as this player."""
        code = find_night(request, code).code
        link = attendance.lend_phone(code=code, by=signed_in_user(request), player=player)
        return Response(PlayerLink(link.url, link.expires_at, str(qr.svg(link.url))), status=201)


def player_view(
    service: Callable[..., None],
    about: str,
    body: type[Serializer] | None = None,
    *,
    at_the_door: bool = False,
) -> Any:
    """A route that hands its body to a service, and answers with the night.

    One `at_the_door` also tells the service whom this browser last checked in.
    """

    class PlayerView(APIView):
        @extend_schema(
            operation_id=service.__name__,
            description=about,
            parameters=[LEAN],
            request=body,
            responses={200: component(NightView)},
        )
        def post(self, request: Request, code: str) -> Response:
            night = find_night(request, code)
            arguments = validated(body or Serializer, request.data)
            if at_the_door:
                arguments["earlier_player"] = browsers.earlier_player(request)
            service(code=night.code, user=signed_in_user(request), **arguments)
            night.refresh_from_db()
            response = night_response(request, night)
            if at_the_door and request.auth is None:
                browsers.remember_player(request, response, night)
            return response

    return PlayerView.as_view()


def act_view(service: Callable[..., None], about: str, body: type[Serializer] | None = None) -> Any:
    """A host's act, which is logged. It answers with the console."""

    class ActView(HostView):
        @extend_schema(
            operation_id=service.__name__,
            description=f"Hosts only. {about}",
            request=body,
            responses={200: component(NightConsole)},
        )
        def post(self, request: Request, code: str, **path: Any) -> Response:
            night = find_night(request, code)
            arguments = validated(body or Serializer, request.data)
            service(code=night.code, by=signed_in_user(request), **path, **arguments)
            night.refresh_from_db()
            return console_response(request, night)

    return ActView.as_view()


def export_view(export: Callable[[Night], HttpResponseBase]) -> Any:
    class ExportView(HostView):
        @extend_schema(
            operation_id=f"get_{export.__name__}",
            description="Hosts only. UTF-8 with a byte order mark, for spreadsheets.",
            responses={(200, "text/csv"): OpenApiTypes.STR},
        )
        def get(self, request: Request, code: str) -> HttpResponseBase:
            lanes.FILES.enter()
            return export(find_night(request, code))

    return ExportView.as_view()
