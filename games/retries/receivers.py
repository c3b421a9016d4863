"""What becomes of kept answers when time passes, or something happens to their person."""

from typing import Any

from django.dispatch import receiver

from games.accounts import signals as accounts
from games.accounts.models import User
from games.retries import services
from games.retries.models import KeptAnswer
from games.web import jobs


@jobs.every(seconds=600)
def sweep_kept_answers() -> None:
    services.sweep()


@receiver(accounts.erasing)
def erase(*, user: User, **kwargs: Any) -> None:
    KeptAnswer.objects.filter(user=user).delete()


@receiver(accounts.merging)
def merge(*, source: User, target: User, **kwargs: Any) -> None:
    """The source's devices become the target's, and may still repeat a request."""
    theirs = KeptAnswer.objects.filter(user=source)
    theirs.filter(key__in=KeptAnswer.objects.filter(user=target).values("key")).delete()
    theirs.update(user=target)


@receiver(accounts.exporting)
def export(*, user: User, **kwargs: Any) -> dict[str, Any]:
    kept = KeptAnswer.objects.filter(user=user).order_by("pk")
    return {"kept_answers": list(kept.values("created_at", "status", "table"))}
