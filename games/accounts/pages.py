from collections.abc import Callable
from typing import Any

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import Form
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.accounts import forms, services
from games.accounts.access import devices, links, owner
from games.accounts.access.authentication import signed_in_user
from games.store.selectors import store_of
from games.web import address
from games.web.problems import Problem
from games.web.text import CONTROL

DEVICES_SHOWN = 50


def form_page(
    request: HttpRequest,
    template: str,
    form_class: type[Form],
    submit: Callable[..., HttpResponse],
    *,
    initial: dict[str, Any] | None = None,
    **context: Any,
) -> HttpResponse:
    """Calls `submit` with a valid form's values, and shows on the form why it refused."""
    form = form_class(request.POST if request.method == "POST" else None, initial=initial)
    refusal = None
    if form.is_valid():
        try:
            return submit(**form.cleaned_data)
        except ValidationError as error:
            for field, found in error.update_error_dict({}).items():
                form.add_error(field if field in form.fields else None, ValidationError(found))
        except Problem as problem:
            refusal = problem
            form.add_error(None, problem.detail)
    response = render(request, f"accounts/{template}.html", {"form": form, **context})
    if refusal and refusal.retry_after is not None:
        response.status_code = refusal.status
        response["Retry-After"] = refusal.retry_after
    return response


def own_path(path: str) -> str:
    """The path if it stays on this site, else the front page's."""
    is_ours = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return path if is_ours and len(path) < 500 and not CONTROL.search(path) else "/"


@never_cache
def sign_in(request: HttpRequest) -> HttpResponse:
    def submit(**login: str) -> HttpResponse:
        user = auth.authenticate(request, **login)
        if user is None:
            raise ValidationError(_("That username and password do not match."))
        devices.sign_in_browser(request, user)
        return redirect(own_path(request.POST.get("next") or request.GET.get("next", "")))

    return form_page(request, "sign_in", forms.SignInForm, submit)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    messages.success(request, _("You are signed out."))
    return redirect("/")


@never_cache
@login_required
def account(request: HttpRequest) -> HttpResponse:
    user, device = signed_in_user(request), devices.device_of(request)

    def submit(display_name: str) -> HttpResponse:
        services.rename_self(user=user, display_name=display_name)
        messages.success(request, _("Your name is changed."))
        return redirect("account")

    return form_page(
        request,
        "account",
        forms.NameForm,
        submit,
        initial={"display_name": user.display_name},
        device=device,
        others=user.devices.exclude(pk=device.pk).order_by("-seen_at")[:DEVICES_SHOWN],
        may_become_member=services.may_become_member(device),
    )


@never_cache
def register(request: HttpRequest) -> HttpResponse:
    """A stranger gets a new account; a guest's own becomes a member's."""
    origin = address.request_address(request)
    if not request.user.is_authenticated:
        allowed = store_of(request).registration_open
    elif request.user.is_guest:
        allowed = services.may_become_member(devices.device_of(request))
    else:
        return redirect("account")

    def submit(**login: str) -> HttpResponse:
        if request.user.is_authenticated:
            device = devices.device_of(request)
            user = services.become_member(device=device, address=origin, **login)
        else:
            user = services.register(address=origin, **login)
        devices.sign_in_browser(request, user)
        messages.success(request, _("Welcome! You can now sign in on any device."))
        return redirect(own_path(request.GET.get("next", "")))

    form_class = forms.MembershipForm if request.user.is_authenticated else forms.NewAccountForm
    return form_page(request, "register", form_class, submit, allowed=allowed)


@never_cache
@login_required
def password(request: HttpRequest) -> HttpResponse:
    device = devices.device_of(request)
    if device.user.is_guest:
        return redirect("register")

    def submit(**passwords: str) -> HttpResponse:
        user = services.change_password(request=request, device=device, **passwords)
        devices.sign_in_browser(request, user)
        messages.success(request, _("Your password is saved, and other devices are signed out."))
        return redirect("account")

    needs_old = services.needs_old_password(device)
    form_class = forms.PasswordChangeForm if needs_old else forms.NewPasswordForm
    needs_link = needs_old and not device.user.has_usable_password()
    return form_page(request, "password", form_class, submit, needs_link=needs_link)


@require_POST
def revoke_device(request: HttpRequest, device_id: int) -> HttpResponse:
    services.revoke_device(user=signed_in_user(request), device_id=device_id)
    messages.success(request, _("That device is signed out."))
    return redirect("account")


@never_cache
def link(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST uses the link up, since chat apps and scanners fetch it to show a preview."""
    found = links.find_link(token)
    if found is None:
        return render(request, "accounts/link_spent.html", status=410)
    if found.user is None:
        return _first_owner(request, token)
    if request.method != "POST":
        return render(request, "accounts/link.html", {"person": found.user})
    with transaction.atomic():
        user, used = links.redeem(token)
        devices.sign_in_browser(request, user, vouched=used.from_staff)
    if used.next_path or not used.from_staff:
        return redirect(own_path(used.next_path))
    return redirect("register" if user.is_guest else "change-password")


def _first_owner(request: HttpRequest, token: str) -> HttpResponse:
    def submit(**login: str) -> HttpResponse:
        devices.sign_in_browser(request, owner.create_owner(token=token, **login))
        messages.success(request, _("Your login is ready. Now give the store its name."))
        return redirect("admin:store_store_changelist")

    return form_page(request, "first_owner", forms.NewAccountForm, submit)
