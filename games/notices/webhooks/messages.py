"""A delivery as a request to a webhook, signed as Standard Webhooks specifies."""

import base64
import hmac
from datetime import datetime

import msgspec
from django.utils import translation

from games.notices.models import TEST, Delivery, Webhook
from games.notices.outbound.calls import Call
from games.notices.webhooks import discord


def call_for(delivery: Delivery, webhook: Webhook, now: datetime) -> Call | None:
    """None if the webhook has been turned off."""
    if not (webhook.active or delivery.event == TEST):
        return None
    body, timestamp = body_of(delivery, webhook), int(now.timestamp())
    key = base64.b64decode(webhook.secret.removeprefix("whsec_"))
    signature = hmac.digest(key, f"{delivery.message_id}.{timestamp}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.message_id,
        "webhook-timestamp": str(timestamp),
        "webhook-signature": "v1," + base64.b64encode(signature).decode(),
    }
    return Call(webhook.url, headers, body)


def body_of(delivery: Delivery, webhook: Webhook) -> bytes:
    if webhook.is_channel:
        with translation.override(webhook.language):
            return msgspec.json.encode(discord.message(delivery.event, delivery.data))
    return msgspec.json.encode(
        {"type": delivery.event, "timestamp": delivery.created_at, "data": delivery.data}
    )
