from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from games.accounts.access import devices
from games.accounts.models import Device, User
from games.web import problems


def signed_out() -> problems.Problem:
    return problems.not_authenticated(_("You have been signed out. Please sign in again."))


def signed_in_user(request: Any) -> User:
    if not request.user.is_authenticated:
        raise problems.not_authenticated()
    return request.user


class BearerAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Device] | None:
        token = devices.bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
        if token is None:
            return None
        device = devices.by_token(token)
        if device is None:
            raise signed_out()
        return device.user, device


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearerAuth"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
