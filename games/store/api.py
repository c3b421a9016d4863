import msgspec
from drf_spectacular.utils import extend_schema
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.store.selectors import current_store
from games.web.schema import component


class StoreInfo(msgspec.Struct):
    name: str
    logo_url: str | None
    time_zone: str
    chat_enabled: bool
    registration_open: bool


class StoreView(APIView):
    permission_classes = [AllowAny]

    @extend_schema(operation_id="get_store", responses={200: component(StoreInfo)})
    def get(self, request: Request) -> Response:
        """The store's name and logo, and what it allows."""
        info = msgspec.convert(current_store(), StoreInfo, from_attributes=True)
        info.logo_url = info.logo_url and request.build_absolute_uri(info.logo_url)
        return Response(info)
