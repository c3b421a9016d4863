from typing import Any

from django.db.models.signals import post_delete
from django.dispatch import receiver

from games.accounts import signals as accounts
from games.accounts.models import Device, User
from games.realtime import naps, runtime
from games.web import jobs


@receiver(post_delete, sender=Device)
def close_sockets(*, instance: Device, **kwargs: Any) -> None:
    runtime.revoke(instance.pk)


@receiver(accounts.barred)
def close_barred_sockets(*, user: User, **kwargs: Any) -> None:
    for device_id in user.devices.values_list("pk", flat=True):
        runtime.revoke(device_id)


@receiver(accounts.merging)
def reconnect_as_target(*, source: User, **kwargs: Any) -> None:
    runtime.reconnect(source.pk)


@jobs.every(seconds=naps.CHECK_SECONDS)
def watch_for_naps() -> None:
    naps.awake_since()
