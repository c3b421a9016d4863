"""Reads of reports."""

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.office.models import Report
from games.web import limits, problems


def reports_for(reader: User) -> QuerySet[Report]:
    """Only an owner sees reports about themselves, since each names who made it."""
    reports = Report.objects.select_related("by", "resolved_by").prefetch_related("chat")
    return reports if reader.is_superuser else reports.exclude(user=reader)


def find_report(report_id: int, *, reader: User) -> Report:
    fits = report_id <= limits.LARGEST_INTEGER
    if fits and (found := reports_for(reader).filter(pk=report_id).first()):
        return found
    raise problems.not_found(_("There is no such report."))
