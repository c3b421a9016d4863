"""The admin's pages beside the list and the form of people."""

import re
from typing import Any

import msgspec
from django.contrib import admin, messages
from django.core import signing
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.accounts import selectors, staff
from games.accounts.access import links, roles
from games.accounts.access.authentication import signed_in_user
from games.accounts.admin.forms import RosterForm
from games.accounts.models import User
from games.accounts.roster import importing, reading
from games.accounts.roster.errors import RosterError
from games.web import qr

CODES_PER_SHEET = 120
ROWS_SHOWN = 500
ROSTER_SALT = "roster"


@require_POST
def link(request: HttpRequest, user_id: int) -> HttpResponse:
    user = selectors.find_person(user_id)
    issued = staff.hand_out_link(by=signed_in_user(request), user=user)
    title = _("Sign-in code for %(name)s") % {"name": user}
    return _page(request, "link", title, **_card(user, issued))


@require_POST
def sign_out(request: HttpRequest, user_id: int, device_id: int | None = None) -> HttpResponse:
    user = selectors.find_person(user_id)
    staff.sign_out(by=signed_in_user(request), user=user, device_id=device_id)
    messages.success(request, _("Signed out."))
    return redirect("admin:accounts_user_change", user_id)


def export(request: HttpRequest, user_id: int) -> HttpResponse:
    data = staff.export_data(by=signed_in_user(request), user=selectors.find_person(user_id))
    return JsonResponse(
        data,
        json_dumps_params={"indent": 2, "ensure_ascii": False},
        headers={"Content-Disposition": f'attachment; filename="person-{user_id}.json"'},
    )


@require_POST
def codes(request: HttpRequest) -> HttpResponse:
    ids = re.findall(r"\b[0-9]{1,9}\b", request.POST.get("people", ""))[:CODES_PER_SHEET]
    return code_sheet(request, selectors.people().filter(pk__in=ids))


def code_sheet(request: HttpRequest, people: QuerySet[User]) -> HttpResponse:
    """Staff get no card: a sheet lies around, and must not open the admin."""
    by = signed_in_user(request)
    people = people.filter(is_active=True, is_staff=False, is_superuser=False)
    people = people.order_by("display_name", "pk")
    title = _("Sign-in codes")
    if people.count() > CODES_PER_SHEET:
        return _page(request, "codes", title, sheets=_sheets(people.values_list("pk", flat=True)))
    with transaction.atomic():
        issued = [
            (user, staff.hand_out_link(by=by, user=user, lifetime=links.PRINTED_LIFETIME))
            for user in people
            if roles.may_manage(by, user)
        ]
    return _page(request, "codes", title, cards=[_card(*each) for each in issued])


def import_roster(request: HttpRequest) -> HttpResponse:
    """The preview carries the checked rows to the next step, so the server keeps nothing."""
    uploading = request.method == "POST" and "roster" not in request.POST
    form = RosterForm(request.POST, request.FILES) if uploading else RosterForm()
    context: dict[str, Any] = {}
    try:
        if form.is_valid():
            context = _preview(form.cleaned_data["file"], form.cleaned_data["encoding"])
        elif "roster" in request.POST:
            context = _confirm(request.POST["roster"], by=signed_in_user(request))
    except RosterError as error:
        context = {"errors": error.messages}
    if report := context.get("report"):
        changes_first = sorted(report.rows, key=lambda row: row.outcome != "updated")
        context["rows"] = changes_first[:ROWS_SHOWN]
    limits = {"megabytes": reading.FILE_BYTES >> 20, "most_rows": reading.PEOPLE}
    return _page(request, "import", _("Import a roster"), form=form, **limits, **context)


def _preview(file: Any, encoding: str) -> dict[str, Any]:
    roster = reading.read(file.read(reading.FILE_BYTES + 1), encoding=encoding or None)
    signed = signing.dumps(msgspec.to_builtins(roster), salt=ROSTER_SALT, compress=True)
    return {"report": importing.run(roster, dry_run=True), "roster": signed}


def _confirm(signed: str, *, by: User) -> dict[str, Any]:
    try:
        roster = msgspec.convert(signing.loads(signed, salt=ROSTER_SALT), reading.Roster)
    except signing.BadSignature:
        raise RosterError(_("The preview is no longer valid. Choose the file again.")) from None
    report = importing.run(roster, by=by)
    added = [row.user_id for row in report.rows if row.outcome == "added"]
    return {"report": report, "sheets": _sheets(added)}


def _sheets(user_ids: Any) -> list[dict[str, Any]]:
    ids = [str(user_id) for user_id in user_ids]
    return [
        {"first": start + 1, "last": start + len(some), "people": ",".join(some)}
        for start in range(0, len(ids), CODES_PER_SHEET)
        for some in [ids[start : start + CODES_PER_SHEET]]
    ]


def _card(user: User, issued: links.Link) -> dict[str, Any]:
    return {"person": user, "link": issued, "qr": qr.svg(issued.url, title=_("Sign-in code"))}


def _page(request: HttpRequest, name: str, title: str, **context: Any) -> HttpResponse:
    context |= admin.site.each_context(request) | {"title": title}
    return render(request, f"admin/accounts/user/{name}.html", context)
