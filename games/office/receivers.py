"""What the office does when something happens elsewhere."""

from typing import Any

from django.dispatch import receiver
from django.utils import timezone

from games.accounts import signals as accounts
from games.accounts.models import User
from games.office import services
from games.office.models import ChatLine, Report
from games.web import jobs


@receiver(accounts.exporting)
def _export(*, user: User, **kwargs: Any) -> dict[str, Any]:
    """Of a report about them they get nothing that would give away who made it."""
    reports = Report.objects.order_by("pk")
    made = reports.filter(by=user).values("at", "table", "night", "name", "reason", "resolved_at")
    return {
        "reports_made": list(made),
        "reports_received": list(reports.filter(user=user).values("name", "resolved_at")),
        "chat_in_reports": list(ChatLine.objects.filter(user=user).values("name", "text")),
    }


@receiver(accounts.erasing)
def _erase(*, user: User, **kwargs: Any) -> None:
    """The reports that they made stay, under the blank account, since those are about others."""
    Report.objects.filter(user=user).delete()
    ChatLine.objects.filter(user=user).delete()


@receiver(accounts.merging)
def _merge(*, source: User, target: User, **kwargs: Any) -> None:
    for role in ("by", "user", "resolved_by"):
        Report.objects.filter(**{role: source}).update(**{role: target})
    ChatLine.objects.filter(user=source).update(user=target)


@jobs.every(seconds=6 * 60 * 60)
def forget_resolved_reports() -> None:
    services.forget_resolved(timezone.now())
