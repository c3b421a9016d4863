import msgspec
from django.contrib import auth
from django.db import transaction
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from games.accounts import devices, services
from games.accounts.authentication import signed_in_user
from games.accounts.models import Device, User
from games.web import address, limits, problems
from games.web.rest import TextField, validated
from games.web.schema import component


class Person(msgspec.Struct):
    id: int
    display_name: str
    is_guest: bool

    @classmethod
    def of(cls, user: User) -> "Person":
        return cls(user.pk, user.display_name, user.is_guest)


class SignIn(msgspec.Struct):
    """The token is shown this once. Send it as `Authorization: Bearer <token>`."""

    token: str
    user: Person


class GuestSerializer(serializers.Serializer):
    display_name = TextField()


class LoginSerializer(serializers.Serializer):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=limits.PASSWORD_LENGTH, trim_whitespace=False)


def sign_in(request: Request, user: User) -> SignIn:
    return SignIn(devices.issue_token(user=user, label=devices.label_of(request)), Person.of(user))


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
