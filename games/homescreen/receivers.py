from typing import Any

from django.dispatch import receiver

from games.web import signals as web


@receiver(web.filling_slot)
def _fill(*, slot: str, **kwargs: Any) -> str | None:
    return "homescreen/head.html" if slot == "head" else None
