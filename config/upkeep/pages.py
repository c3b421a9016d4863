"""The admin's pages about this computer. Staff may look; only the owner may act."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_GET, require_POST

from config.backups import automatic
from config.upkeep import findings, network, notes
from games.web import address, problems
from games.web.address import adapters
from games.web.limits import Rate

BACKUPS_ASKED = Rate("backups", 10, 10 * 60)
DOWNLOAD_BLOCK_BYTES = 256 * 1024


class AddressForm(forms.Form):
    adapter = forms.ChoiceField(
        label=gettext_lazy("The network that phones are on"),
        required=False,
        widget=forms.RadioSelect,
    )
    local_name = forms.CharField(
        label=gettext_lazy("A name that never changes"), required=False, max_length=46
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = {"": _("Choose automatically")}
        for adapter in adapters.ranked():
            choices[adapter.ip if adapter.name in choices else adapter.name] = network.label(
                adapter
            )
        chosen = self.initial["adapter"]
        choices.setdefault(chosen, _("%(name)s (not connected)") % {"name": chosen})
        self.fields["adapter"].choices = list(choices.items())  # type: ignore[attr-defined]

    def clean_local_name(self) -> str:
        try:
            return network.name_from(self.cleaned_data["local_name"])
        except ValueError as error:
            raise forms.ValidationError(str(error)) from None


def computer(request: HttpRequest) -> HttpResponse:
    noted = notes.read()
    form = AddressForm(
        request.POST if request.method == "POST" else None,
        initial={"adapter": noted.adapter, "local_name": noted.local_name},
    )
    if form.is_bound:
        _require_owner(request)
    if form.is_valid():
        network.choose(**form.cleaned_data)
        messages.success(request, _("Saved. TVs will show the address within a minute."))
        return redirect("computer")
    return _page(
        request,
        "computer",
        title=_("This computer"),
        form=form if not settings.PUBLIC_URL and address.listens_everywhere() else None,
        of_address=findings.of_address(),
        stale_posters=bool(noted.former_url),
        checks=[*findings.of_proxy(), *findings.of_limits(), *findings.of_disk()],
    )


@require_POST
def posters_printed(request: HttpRequest) -> HttpResponse:
    _require_owner(request)
    notes.change(former_url="")
    return redirect("computer")


def backups(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _require_owner(request)
        BACKUPS_ASKED.hit(request.user.pk)
        automatic.ask()
        messages.success(request, _("A backup is on its way. Reload this page in a moment."))
        return redirect("backups")
    return _page(
        request,
        "backups",
        title=_("Backups"),
        findings=findings.of_backups(),
        backups=automatic.kept(),
        folder=automatic.folders()[0],
        are_on=settings.BACKUPS,
    )


@require_GET
def download(request: HttpRequest) -> HttpResponseBase:
    """The newest, or the one named. It holds password hashes and running matches' seeds."""
    _require_owner(request)
    for backup in automatic.kept():
        if request.GET.get("name") in (None, backup.path.name):
            response = FileResponse(backup.path.open("rb"), as_attachment=True)
            response.block_size = DOWNLOAD_BLOCK_BYTES
            return response
    raise problems.not_found(_("There is no such backup."))


def _require_owner(request: Any) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied


def _page(request: HttpRequest, name: str, **context: Any) -> HttpResponse:
    return render(request, f"admin/config/{name}.html", admin.site.each_context(request) | context)


urlpatterns = [
    path("computer/", admin.site.admin_view(computer), name="computer"),
    path("computer/posters/", admin.site.admin_view(posters_printed), name="posters-printed"),
    path("backups/", admin.site.admin_view(backups), name="backups"),
    path("backups/download/", admin.site.admin_view(download), name="backup-download"),
]
