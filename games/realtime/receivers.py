from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from games.accounts.models import Device
from games.realtime import runtime


@receiver(post_delete, sender=Device)
def close_sockets(*, instance: Device, **kwargs: Any) -> None:
    runtime.revoke(instance.pk)
