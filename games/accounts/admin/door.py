"""The admin's pages for letting people in and keeping them out."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from games.accounts import selectors, staff
from games.accounts.access import door, roles
from games.accounts.access.authentication import signed_in_user
from games.accounts.admin.forms import BanForm
from games.accounts.admin.rendering import admin_page
from games.accounts.models import User, banned
from games.accounts.pages.responses import own_path
from games.web import lanes

PEOPLE_SHOWN = 100


def overview(request: HttpRequest) -> HttpResponse:
    return admin_page(
        request,
        "door",
        _("The door"),
        waiting=selectors.with_last_device(door.waiting())[:PEOPLE_SHOWN],
        waiting_count=door.waiting().count(),
        banned=User.objects.filter(banned()).order_by("-banned_at")[:PEOPLE_SHOWN],
    )


@require_POST
def approve(request: HttpRequest, user_id: int) -> HttpResponse:
    user = selectors.find_person(user_id)
    staff.approve(by=signed_in_user(request), user=user)
    return _done(request, _("%(name)s is let in.") % {"name": user})


@require_POST
def turn_away(request: HttpRequest, user_id: int) -> HttpResponse:
    user = selectors.find_person(user_id)
    if not user.admitted:  # Another host may have let them in since the page was drawn.
        staff.set_active(by=signed_in_user(request), user=user, active=False)
        return _done(request, _("%(name)s is turned away.") % {"name": user})
    return _done(request, _("%(name)s has been let in already.") % {"name": user})


def ban(request: HttpRequest, user_id: int) -> HttpResponse:
    by, user = signed_in_user(request), selectors.find_person(user_id)
    roles.require_may_manage(by, user)
    form = BanForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        lanes.PEOPLE.enter()
        staff.ban(by=by, user=user, **form.cleaned_data)
        return _done(request, _("%(name)s is banned.") % {"name": user})
    return admin_page(request, "ban", _("Ban %(name)s") % {"name": user}, person=user, form=form)


@require_POST
def unban(request: HttpRequest, user_id: int) -> HttpResponse:
    user = selectors.find_person(user_id)
    staff.unban(by=signed_in_user(request), user=user)
    return _done(request, _("%(name)s is no longer banned.") % {"name": user})


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    next_path = request.POST.get("next") or request.GET.get("next")
    return redirect(own_path(next_path) if next_path else "admin:accounts_user_door")
