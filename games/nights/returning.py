"""Someone who is on a night's list turns up again as a stranger, in another browser or as a guest.

A name proves nothing, so their first device or a host has to say that it is they.
"""

import secrets

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.access import devices, links, roles
from games.accounts.identity.locking import acting_for
from games.accounts.models import Device, User
from games.nights import selectors
from games.nights.commit import commit, touch
from games.nights.decide.draft import Draft
from games.nights.models import Attendee, Night, PlaceRequest, SignUp
from games.web import jobs, limits, problems
from games.web.database.compiling import compiled
from games.web.problems import Problem
from games.web.text import letters

PLACE_REQUESTS_PER_ADDRESS = limits.Rate("place-requests", 100, 10 * 60)


def refuse_if_removed(night: Night, user: User, *, earlier_player: int | None = None) -> None:
    """Also under a new account, if it has their name or was made in their browser."""
    for removed in _removed(night.pk):
        if removed.user_id == user.pk:
            raise Problem("removed", _("The staff have removed you from this night."), status=403)
        names = (removed.name, removed.former_name, removed.user.display_name)
        alike = removed.pk == earlier_player or any(_alike(user.display_name, n) for n in names)
        is_newer = user.date_joined >= removed.checked_in_at and not user.can_host
        if alike and is_newer and not night.attendees.filter(user=user).exists():
            detail = _("The staff have removed this player from the night. Please speak to a host.")
            raise Problem("removed", detail, status=403)


def namesake(night: Night, name: str, *, besides: int | None) -> User | None:
    """Whoever has checked in or signed up under this name, unless `besides` has themselves."""
    listed = {*_checked_in(night.pk), *_signed_up(night.pk)}
    if any(user_id == besides for user_id, _name in listed):
        return None
    looks = letters.looks(name)
    alike = [user_id for user_id, known in listed if looks & letters.looks(known)]
    return User.objects.filter(pk__in=alike, is_active=True).first() if alike else None


def ask(*, night: Night, user: User, address: str) -> PlaceRequest:
    """It takes the place of an earlier request for the same person."""
    PLACE_REQUESTS_PER_ADDRESS.hit(address)
    with acting_for(user):
        touch(night.code)
        night.place_requests.filter(user=user).delete()
        return night.place_requests.create(user=user, number=100 + secrets.randbelow(900))


@transaction.atomic
def answer_place_request(
    *, night: Night, user: User, device: Device, request: int, allow: bool
) -> None:
    """`user` is the person asked for, or a host who could show them a sign-in code.

    Saying no to a request that has gone changes nothing, since both of them may say it.
    """
    commit(night.code, user, Draft.require_open)
    waiting = selectors.place_requests(night).filter(pk=request, allowed_on=None)
    theirs = waiting if user.can_host else waiting.filter(user=user)
    if not allow:
        if theirs.delete()[0]:
            touch(night.code)
        return
    if (asked := theirs.first()) is None:
        raise problems.not_found(_("Nobody is waiting for that answer any more."))
    if asked.user != user:
        commit(night.code, user, Draft.require_host_may_act)
        roles.require_may_manage(user, asked.user)
        attendee = night.attendees.filter(user=asked.user).first()
        night.log.create(by=user, action="place_given_back", player=attendee, holder=asked.user)
    else:
        devices.require_own(device)
    asked.allowed_on = device
    asked.save()
    touch(night.code)


@jobs.every(seconds=30)
def drop_old_place_requests() -> None:
    """So that the screens which show one are told."""
    old = PlaceRequest.objects.filter(at__lte=timezone.now() - selectors.PLACE_REQUEST_LIFETIME)
    for code in set(old.values_list("night__code", flat=True)):
        with transaction.atomic():
            touch(code)
            old.filter(night__code=code).delete()


def collect(asked: PlaceRequest) -> links.Link | None:
    """Once it is allowed, the link that signs the asking browser in. It is given once."""
    device, path = asked.allowed_on, asked.night.get_absolute_url()
    if device is None or not PlaceRequest.objects.filter(pk=asked.pk).delete()[0]:
        return None
    if device.user == asked.user:
        user, lifetime = asked.user, links.OWN_LIFETIME
        return links.new_link(user=user, issued_by=user, next_path=path, lifetime=lifetime)
    return links.issue_link(
        user=asked.user, by=device.user, next_path=path, lifetime=links.HELPER_LIFETIME
    )


def _alike(one: str, other: str) -> bool:
    return bool(other and letters.looks(one) & letters.looks(other))


@compiled
def _removed(night_id: int) -> QuerySet[Attendee]:
    return Attendee.objects.filter(night=night_id, status="removed").select_related("user")


@compiled
def _checked_in(night_id: int) -> QuerySet[Attendee, tuple[int, str]]:
    attendees = Attendee.objects.filter(night=night_id).exclude(status="removed")
    return attendees.values_list("user_id", "name")


@compiled
def _signed_up(night_id: int) -> QuerySet[SignUp, tuple[int, str]]:
    return SignUp.objects.filter(night=night_id).values_list("user_id", "user__display_name")
