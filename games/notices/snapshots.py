"""Subscriptions and webhooks as the API shows them."""

from datetime import datetime
from typing import Literal

import msgspec


class PushSettings(msgspec.Struct):
    """The kinds of notification that this device gets."""

    subscribed: bool
    kinds: list[str]


class WebhookInfo(msgspec.Struct):
    id: int
    url: str
    events: list[str]
    format: Literal["standard", "discord"]
    active: bool
    created_at: datetime


class WebhookWithSecret(WebhookInfo):
    """`secret` verifies the signatures. The API shows it only this once."""

    secret: str
