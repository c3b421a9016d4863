"""Making and resolving reports."""

from datetime import datetime

from django.contrib.admin.models import CHANGE, LogEntry
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.access import door, roles
from games.accounts.models import User
from games.nights.models import Night
from games.nights.running.locking import locked, publish
from games.office import limits
from games.office.models import ChatLine, Report
from games.tables.decide import seating
from games.tables.decide.state import Seat, TableState
from games.tables.live import talk
from games.web import problems
from games.web.problems import Problem


def report(
    *, by: User, address: str, table: TableState, seat: int, reason: str, name: str | None = None
) -> Report:
    """`name` is the one that the reporter saw. Sending an open report again makes no other."""
    door.require_admitted(by)
    reported = seating.require_seat(table, seat)
    if name is not None and name != reported.name:
        raise Problem("stale_version", _("That seat has another name now. Look again."))
    facts = {
        "by": by,
        "user": _answering_for(reported, by=by),
        "table": table.code,
        "name": reported.name,
        "reason": reason,
    }
    with transaction.atomic():
        # A double tap waits here, and then finds the first report.
        User.objects.select_for_update(no_key=True).get(pk=by.pk)
        if same := Report.objects.filter(resolved_at=None, **facts).first():
            return same
        limits.REPORTS_PER_USER.hit(by.pk)
        limits.REPORTS_PER_ADDRESS.hit(address)
        made = Report.objects.create(seat=seat, night=table.night or "", **facts)
        ChatLine.objects.bulk_create(
            ChatLine(report=made, user_id=line.user_id, name=line.name, text=line.text)
            for line in talk.recent_chat(table.code)
        )
    _tell_console(made)
    return made


def resolve(*, by: User, report: Report) -> Report:
    """Resolving it again changes nothing."""
    roles.require_host(by)
    with transaction.atomic():
        still_open = Report.objects.filter(pk=report.pk, resolved_at=None)
        if changed := still_open.update(resolved_at=timezone.now(), resolved_by=by):
            LogEntry.objects.log_actions(by.pk, [report], CHANGE, "Resolved.")
    if changed:
        _tell_console(report)
    report.refresh_from_db()
    return report


def forget_resolved(now: datetime) -> None:
    Report.objects.filter(resolved_at__lt=now - limits.RESOLVED_KEPT).delete()


def _answering_for(seat: Seat, *, by: User) -> User | None:
    if seat.bot_level:
        raise problems.invalid("seat", _("That is a bot, which cannot be reported."))
    user_id = seat.user_id or seat.holder_id
    if user_id == by.pk:
        raise problems.invalid("seat", _("You cannot report yourself."))
    return User.objects.filter(pk=user_id or 0).first()


def _tell_console(report: Report) -> None:
    """A console reads its reports again when its night's revision rises."""
    if report.night and Night.objects.filter(code=report.night).exists():
        with locked(report.night, even_if_ended=True) as night:
            publish(night)
