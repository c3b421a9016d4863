from datetime import datetime
from typing import Any

import msgspec
from django.contrib import auth
from django.contrib.auth.models import update_last_login
from django.db import transaction
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts import services
from games.accounts.access import devices, links, roles
from games.accounts.access.authentication import signed_in_user
from games.accounts.models import USERNAME_LENGTH, Device, User
from games.web import address, limits, problems
from games.web.rest import PageQuery, TextField, paged, validated
from games.web.schema import component, page_of


class Person(msgspec.Struct):
    id: int
    display_name: str
    is_guest: bool
    username: str | None
    role: roles.Role

    @classmethod
    def of(cls, user: User) -> "Person":
        username = None if user.is_guest else user.username
        return cls(user.pk, user.display_name, user.is_guest, username, roles.role(user))


class SignIn(msgspec.Struct):
    """The token is shown this once. Send it as `Authorization: Bearer <token>`."""

    token: str
    user: Person


class Renewal(msgspec.Struct):
    """All earlier tokens are dead. A caller with a cookie gets a new cookie and no token."""

    token: str | None
    user: Person


class SignedInDevice(msgspec.Struct):
    id: int
    name: str
    signed_in_at: datetime
    seen_at: datetime
    current: bool

    @classmethod
    def of(cls, device: Device, *, current: Device) -> "SignedInDevice":
        return cls(device.pk, str(device), device.created_at, device.seen_at, device == current)


def password_field(**kwargs: Any) -> serializers.CharField:
    return serializers.CharField(max_length=limits.PASSWORD_LENGTH, trim_whitespace=False, **kwargs)


class GuestSerializer(serializers.Serializer):
    display_name = TextField()


class LoginSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=USERNAME_LENGTH)
    password = password_field()


class RegistrationSerializer(LoginSerializer):
    display_name = TextField(required=False, help_text="By default, the username.")


class LinkTokenSerializer(serializers.Serializer):
    token = serializers.CharField(max_length=500, help_text="The link, or its last path segment.")


class PasswordChangeSerializer(serializers.Serializer):
    old_password = password_field(required=False, help_text="Not needed after a link from staff.")
    new_password = password_field()


def sign_in(request: Request, user: User, *, vouched: bool = False) -> SignIn:
    token = devices.issue_token(user=user, label=devices.label_of(request), vouched=vouched)
    if not user.is_guest:
        update_last_login(User, user)
    return SignIn(token, Person.of(user))


def renew(request: Request, user: User) -> Renewal:
    if isinstance(request.auth, Device):
        return Renewal(sign_in(request, user).token, Person.of(user))
    devices.sign_in_browser(request._request, user)
    return Renewal(None, Person.of(user))


class SignInView(APIView):
    # A dead token that a client still sends must not stop it from getting a new one.
    authentication_classes = []
    permission_classes = [AllowAny]


class GuestView(SignInView):
    @extend_schema(
        operation_id="sign_in_as_guest", request=GuestSerializer, responses={201: component(SignIn)}
    )
    def post(self, request: Request) -> Response:
        """Signs in with nothing but a name."""
        body = validated(GuestSerializer, request.data)
        with transaction.atomic():
            user = services.create_guest(**body, address=address.request_address(request))
            return Response(sign_in(request, user), status=201)


class LoginView(SignInView):
    @extend_schema(
        operation_id="sign_in", request=LoginSerializer, responses={200: component(SignIn)}
    )
    def post(self, request: Request) -> Response:
        """Signs a member in, with a new token for this device."""
        user = auth.authenticate(request, **validated(LoginSerializer, request.data))
        if user is None:
            raise problems.not_authenticated(_("That username and password do not match."))
        return Response(sign_in(request, user))


class RegisterView(SignInView):
    @extend_schema(
        operation_id="register", request=RegistrationSerializer, responses={201: component(SignIn)}
    )
    def post(self, request: Request) -> Response:
        """Makes an account if the store allows it. A guest uses `me/membership/` instead."""
        body = validated(RegistrationSerializer, request.data)
        user = services.register(**body, address=address.request_address(request))
        return Response(sign_in(request, user), status=201)


class LinkView(SignInView):
    @extend_schema(
        operation_id="sign_in_by_link",
        request=LinkTokenSerializer,
        responses={200: component(SignIn)},
    )
    def post(self, request: Request) -> Response:
        """Uses up a one-time link."""
        token = validated(LinkTokenSerializer, request.data)["token"].rstrip("/").split("/")[-1]
        with transaction.atomic():
            user, link = links.redeem(token)
            return Response(sign_in(request, user, vouched=link.from_staff))


class LogoutView(APIView):
    @extend_schema(operation_id="sign_out", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Revokes this device's token and closes its sockets."""
        if isinstance(request.auth, Device):
            request.auth.delete()
        else:
            auth.logout(request._request)
        return Response(status=204)


class MeView(APIView):
    @extend_schema(operation_id="get_me", responses={200: component(Person)})
    def get(self, request: Request) -> Response:
        return Response(Person.of(signed_in_user(request)))


class NameView(APIView):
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
        services.revoke_device(user=signed_in_user(request), device_id=device_id)
        return Response(status=204)
