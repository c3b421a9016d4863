"""The form on a night's page: signing up, checking in, and being let back into one's own place."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.accounts import visitors
from games.accounts.access import door
from games.accounts.access.authentication import signed_in_user
from games.accounts.models import User
from games.nights import browsers, selectors
from games.nights.models import Night
from games.nights.page_forms import CheckInForm
from games.nights.running import attendance, returning
from games.web import address

# In the session: what a newcomer came for while they wait at the door, and a place request's id.
INTENT, ASKED = "night_intent", "night_place_request"


def submit(request: HttpRequest, night: Night, form: CheckInForm) -> HttpResponse | None:
    """None if there is no valid form."""
    if not form.is_valid():
        return None
    name, same = form.cleaned_data.get("name"), request.POST.get("same")
    if name and same != "no" and not night.ended_at:
        namesake = returning.namesake(night, name, besides=request.user.pk)
        if namesake:
            return _offer_place(request, night, form, namesake, accepted=same == "yes")
    user = visitors.welcome(request=request, name=name)
    intent = {"sign_up": request.POST.get("intent") == "sign_up", **form.cleaned_data}
    if not user.admitted:
        request.session[INTENT] = {"night": night.code, **intent}
        return redirect(door.waiting_url(night.get_absolute_url()))
    return _enter(request, night, user, intent)


def resume(request: HttpRequest, night: Night) -> HttpResponse | None:
    """Someone who has just been let in at the door need not fill in the form again."""
    intent = request.session.get(INTENT)
    if not intent or intent["night"] != night.code or not getattr(request.user, "admitted", False):
        return None
    del request.session[INTENT]
    return _enter(request, night, signed_in_user(request), intent)


def wait_for_own_place(request: HttpRequest, night: Night) -> HttpResponse:
    revision = selectors.revision(night)
    asked = selectors.place_requests(night).filter(pk=request.session.get(ASKED, 0)).first()
    if asked and (link := returning.collect(asked)):
        # This browser may know the site by another address than the public one.
        return redirect(link.url.removeprefix(address.public_url()))
    context = {"night": night, "asked": asked, "revision": revision}
    return render(request, "nights/own_place.html", context)


def _offer_place(
    request: HttpRequest, night: Night, form: CheckInForm, namesake: User, *, accepted: bool
) -> HttpResponse:
    if not accepted:
        context = {"night": night, "form": form, "intent": request.POST.get("intent", "")}
        return render(request, "nights/namesake.html", context)
    asked = returning.ask(code=night.code, user=namesake, address=address.request_address(request))
    request.session[ASKED] = asked.pk
    return redirect("night-own-place", night.code)


def _enter(request: HttpRequest, night: Night, user: User, intent: dict[str, Any]) -> HttpResponse:
    earlier = browsers.earlier_player(request)
    if intent["sign_up"]:
        attendance.sign_up(code=night.code, user=user, earlier_player=earlier)
    else:
        family = intent["family"]
        attendance.check_in(code=night.code, user=user, family=family, earlier_player=earlier)
    response = redirect(night)
    browsers.remember_player(request, response, night)
    return response
