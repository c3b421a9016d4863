"""The tables' routes. They only translate; `services` decides."""

from collections.abc import Callable
from typing import Any

import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny, IsAuthenticatedOrReadOnly
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from games.accounts.access.authentication import signed_in_user
from games.engine import registry
from games.tables import advice, selectors, services
from games.tables.decide.state import TableState, decode_table
from games.tables.live import delivery, talk
from games.tables.wire import catalogue, serializers, snapshots
from games.tables.wire.snapshots import Snapshot, TableRendering
from games.web import address, problems
from games.web.rest import PageQuery, listing, next_page, paged, validated
from games.web.schema import component, page_of

STEPS_PER_PAGE = 500


def snapshot_response(request: Request, table: TableState, *, status: int = 200) -> Response:
    return Response(msgspec.Raw(TableRendering(table).for_reader(request.user.pk)), status=status)


def find_table(request: Request, code: str) -> TableState:
    return selectors.find_table(code, caller=address.caller(request))


class GamesView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="list_games", responses={200: page_of(catalogue.GameInfo)})
    def get(self, request: Request) -> Response:
        return listing([catalogue.describe(game) for game in registry.all_games()])


class TablesView(APIView):
    permission_classes = [IsAuthenticatedOrReadOnly]

    @extend_schema(
        operation_id="list_tables",
        parameters=[serializers.TablesQuery],
        responses={200: page_of(snapshots.TableSummary)},
    )
    def get(self, request: Request) -> Response:
        """Public tables, newest first."""
        query = validated(serializers.TablesQuery, request.query_params)
        rows = selectors.public_tables(game=query.get("game"), status=query.get("status"))
        return paged(
            request, rows.only("state"), lambda r: snapshots.summary(decode_table(r.state))
        )

    @extend_schema(
        operation_id="create_table",
        request=serializers.NewTableSerializer,
        responses={201: component(Snapshot)},
    )
    def post(self, request: Request) -> Response:
        """Opens a table, with the caller as host in seat 0."""
        body = validated(serializers.NewTableSerializer, request.data)
        table = services.create_table(user=signed_in_user(request), **body)
        return snapshot_response(request, table, status=201)


class MyTablesView(APIView):
    @extend_schema(
        operation_id="list_my_tables",
        parameters=[PageQuery],
        responses={200: page_of(snapshots.MyTable)},
    )
    def get(self, request: Request) -> Response:
        """Where the caller is seated, and whose turn it is there."""
        user_id = signed_in_user(request).pk
        rows = selectors.tables_of(user_id).only("state")
        return paged(request, rows, lambda r: snapshots.my_table(decode_table(r.state), user_id))


class TableView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="get_table", responses={200: component(Snapshot)})
    def get(self, request: Request, code: str) -> Response:
        return snapshot_response(request, find_table(request, code))


class EventsView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(
        operation_id="list_events",
        parameters=[serializers.EventsQuery],
        responses={200: page_of("Event")},
    )
    def get(self, request: Request, code: str) -> Response:
        """The events after a version, oldest first, as the caller saw them."""
        after = validated(serializers.EventsQuery, request.query_params)["after"]
        table = find_table(request, code)
        last = min(after + STEPS_PER_PAGE, table.version)
        records = selectors.records(selectors.steps(table.code, after=after, through=last))
        return listing(
            [event for record in records for event in record.events_for(request.user.pk)],
            next_page(request, "after", last) if last < table.version else None,
        )


class HintView(APIView):
    @extend_schema(
        operation_id="get_hint",
        responses={
            200: component(advice.Advice),
            (409, problems.CONTENT_TYPE): component(problems.ProblemDetails),
        },
    )
    def get(self, request: Request, code: str) -> Response:
        """Advice for the caller's turn, at a practice table."""
        return Response(advice.hint(find_table(request, code), user_id=signed_in_user(request).pk))


class ReactionsView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="list_reactions", responses={200: page_of(talk.Reaction)})
    def get(self, request: Request) -> Response:
        return listing(talk.reactions())


def action_view(
    service: Callable[..., TableState], about: str, body: type[Serializer] | None = None
) -> Any:
    """A route that hands its body to a service, and answers with the snapshot."""

    class ActionView(APIView):
        @extend_schema(
            operation_id=service.__name__,
            description=about,
            request=body,
            responses={200: component(Snapshot)},
        )
        def post(self, request: Request, code: str) -> Response:
            arguments = validated(body or Serializer, request.data)
            code = find_table(request, code).code
            table = service(code=code, user=signed_in_user(request), **arguments)
            return snapshot_response(request, table)

    return ActionView.as_view()


def talk_view(speak: Callable[..., msgspec.Struct], about: str, body: type[Serializer]) -> Any:
    class TalkView(APIView):
        permission_classes = [AllowAny]

        @extend_schema(
            operation_id=speak.__name__, description=about, request=body, responses={204: None}
        )
        def post(self, request: Request, code: str) -> Response:
            arguments = validated(body, request.data)
            table = find_table(request, code)
            delivery.tell(table.code, speak(table, caller=address.caller(request), **arguments))
            return Response(status=204)

    return TalkView.as_view()
