"""The routes under `me/`."""

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts import services
from games.accounts.access import devices, links
from games.accounts.access.authentication import signed_in_user
from games.accounts.api.shapes import (
    AvatarSerializer,
    BringAlongSerializer,
    ErasureSerializer,
    GuestSerializer,
    LoginSerializer,
    PasswordChangeSerializer,
    Person,
    Renewal,
    SignedInDevice,
    as_json,
)
from games.accounts.api.signing_in import renew
from games.accounts.api.views import PersonChangeView
from games.accounts.identity import merging, personal_data
from games.web import address, problems
from games.web.rest import PageQuery, paged, validated
from games.web.schema import component, page_of


class MeView(APIView):
    @extend_schema(operation_id="get_me", responses={200: component(Person)})
    def get(self, request: Request) -> Response:
        return Response(Person.of(signed_in_user(request)))


class NameView(PersonChangeView):
    @extend_schema(
        operation_id="change_name", request=GuestSerializer, responses={200: component(Person)}
    )
    def post(self, request: Request) -> Response:
        """Changes the name that others see, at open tables too."""
        body = validated(GuestSerializer, request.data)
        return Response(Person.of(services.rename_self(user=signed_in_user(request), **body)))


class MembershipView(APIView):
    @extend_schema(
        operation_id="become_member", request=LoginSerializer, responses={200: component(Renewal)}
    )
    def post(self, request: Request) -> Response:
        """A guest gets a login and keeps their history, if the store or a staff link allows."""
        user = services.become_member(
            device=devices.device_of(request),
            address=address.request_address(request),
            **validated(LoginSerializer, request.data),
        )
        return Response(renew(request, user))


class PasswordView(APIView):
    @extend_schema(
        operation_id="change_password",
        request=PasswordChangeSerializer,
        responses={200: component(Renewal)},
    )
    def post(self, request: Request) -> Response:
        """Signs every device out and closes its sockets, then signs this one in afresh."""
        body = validated(PasswordChangeSerializer, request.data)
        user = services.change_password(request=request, device=devices.device_of(request), **body)
        return Response(renew(request, user))


class DevicesView(APIView):
    @extend_schema(
        operation_id="list_devices",
        parameters=[PageQuery],
        responses={200: page_of(SignedInDevice)},
    )
    def get(self, request: Request) -> Response:
        """Where the caller is signed in, newest first."""
        current = devices.device_of(request)
        rows = signed_in_user(request).devices.all()
        return paged(request, rows, lambda device: SignedInDevice.of(device, current=current))


class DeviceView(APIView):
    @extend_schema(operation_id="revoke_device", responses={204: None})
    def delete(self, request: Request, device_id: int) -> Response:
        """Signs one of the caller's devices out, and closes its sockets."""
        services.revoke_own_device(device=devices.device_of(request), device_id=device_id)
        return Response(status=204)


class AvatarView(PersonChangeView):
    @extend_schema(
        operation_id="choose_avatar", request=AvatarSerializer, responses={200: component(Person)}
    )
    def post(self, request: Request) -> Response:
        """Changes the picture that stands for the caller everywhere."""
        body = validated(AvatarSerializer, request.data)
        return Response(Person.of(services.choose_avatar(user=signed_in_user(request), **body)))


class OwnLinkView(APIView):
    @extend_schema(
        operation_id="issue_own_link", request=None, responses={201: component(links.Link)}
    )
    def post(self, request: Request) -> Response:
        """A one-time link that signs the caller's next device in. It replaces their last one."""
        return Response(services.link_next_device(devices.device_of(request)), status=201)


class BringAlongView(PersonChangeView):
    @extend_schema(
        operation_id="bring_guest_along",
        request=BringAlongSerializer,
        responses={200: component(Person)},
    )
    def post(self, request: Request) -> Response:
        """Merges the guest that the caller was before signing in into the caller's account."""
        token = validated(BringAlongSerializer, request.data)["guest_token"]
        device, earlier = devices.device_of(request), devices.by_token(token)
        devices.require_own(device)
        if earlier is not None and earlier.user == device.user:  # A retry.
            return Response(Person.of(device.user))
        guest = merging.guest_to_bring(earlier)
        if guest is None:
            raise problems.invalid(
                "guest_token", _("That is not the token of a guest's own device.")
            )
        return Response(Person.of(merging.bring_along(guest=guest, device=device)))


class OwnExportView(APIView):
    @extend_schema(operation_id="export_me", responses={200: OpenApiTypes.OBJECT})
    def get(self, request: Request) -> Response:
        """All that is stored about the caller, in sections such as `account`."""
        return Response(as_json(personal_data.export_own(devices.device_of(request))))


class OwnErasureView(APIView):
    @extend_schema(operation_id="erase_me", request=ErasureSerializer, responses={204: None})
    def post(self, request: Request) -> Response:
        """Removes all that names the caller, for good. Others keep their matches."""
        body = validated(ErasureSerializer, request.data)
        personal_data.erase_own(request=request, device=devices.device_of(request), **body)
        return Response(status=204)
