"""Reads of nights."""

from collections.abc import Collection
from datetime import timedelta
from typing import Any

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.nights import storage
from games.nights.decide.state import STAYING, NightState
from games.nights.models import Attendee, Night, PlaceRequest, Reseating, SignUp
from games.store.search import matching
from games.tables.models import Table
from games.web import codes, problems
from games.web.address import Caller
from games.web.database.compiling import compiled
from games.web.text import distinct_name, is_numbered

# The lobby shows a night from this long before its start until this long after it.
DOORS_OPEN, FORGOTTEN = timedelta(hours=2), timedelta(hours=12)
PLACE_REQUEST_LIFETIME = timedelta(minutes=15)


def night_state(night: Night) -> NightState:
    return storage.read(night)


def revision(night: Night) -> int:
    """What clients are told. Read it before whatever it is to stand for."""
    return night.revision + sum(count for _night, count in _reseatings(night.code))


@compiled
def _reseatings(code: str) -> QuerySet[Any, tuple[str, int]]:
    return Reseating.objects.filter(night=code).values_list("night").annotate(Count("pk"))


def revisions(night_codes: list[str]) -> dict[str, int]:
    found = dict(Night.objects.filter(code__in=night_codes).values_list("code", "revision"))
    counted = Reseating.objects.filter(night__in=found).values_list("night").annotate(Count("pk"))
    for code, count in counted:
        found[code] += count
    return found


def stored(table_codes: Collection[str]) -> dict[str, str]:
    """These tables' states, by code and still encoded."""
    return dict(Table.objects.filter(code__in=table_codes).values_list("code", "state"))


def sign_up_of(night: Night, user_id: int | None) -> SignUp | None:
    return night.sign_ups.filter(user_id=user_id or 0, missed=False).first()


def nights_of(user_id: int) -> QuerySet[Night]:
    """Where this person has signed up or checked in."""
    signed_up = SignUp.objects.filter(user_id=user_id, missed=False).values("night")
    came = Attendee.objects.filter(user_id=user_id).values("night")
    return Night.objects.filter(pk__in=signed_up.order_by().union(came.order_by()))


def with_own_part(nights: QuerySet[Night], user_id: int) -> QuerySet[Any]:
    """Each gains the person's `attendance`, and the fields of their sign-up with its `position`."""
    mine = {"night": OuterRef("pk"), "user_id": user_id}
    own = SignUp.objects.filter(**mine, missed=False)
    queue = SignUp.objects.filter(night=OuterRef("pk"), has_place=False, missed=False)
    ahead = queue.filter(pk__lte=OuterRef("own_row")).order_by().values("night")
    return nights.annotate(
        own_row=own.values("pk"),
        **{name: own.values(name) for name in ("has_place", "moved_up_at", "moved_from")},
        position=ahead.annotate(count=Count("pk")).values("count"),
        attendance=Attendee.objects.filter(**mine).values("status"),
    )


def sign_ups_of(user_id: int) -> QuerySet[Any]:
    """The nights to come, and the cancelled ones, that this person has signed up for."""
    signed_up = SignUp.objects.filter(user_id=user_id, missed=False).values("night")
    nights = Night.objects.filter(Q(ended_at=None) | Q(cancelled=True), pk__in=signed_up)
    coming = nights.filter(starts_at__gt=timezone.now() - FORGOTTEN).order_by("starts_at")
    return with_own_part(coming, user_id)


def open_nights() -> QuerySet[Night]:
    """Without those that a host forgot to end."""
    return Night.objects.filter(ended_at=None, starts_at__gt=timezone.now() - FORGOTTEN)


def nights_with_unused_places() -> list[str]:
    """Where someone waits for a place whose holder is overdue."""
    waiting = SignUp.objects.filter(night__ended_at=None, has_place=False, missed=False)
    # A job asks every two seconds, and the query below is dear to build.
    if not waiting.exists():
        return []
    now = timezone.now()
    here = Attendee.objects.filter(night=OuterRef("night"), user=OuterRef("user"))
    overdue = SignUp.objects.filter(
        Q(due_at__lte=now) | Q(due_at=None, night__starts_at__lte=now),
        ~Exists(here.filter(status__in=STAYING)),
        has_place=True,
        night__in=waiting.values("night"),
    )
    return list(overdue.order_by().values_list("night__code", flat=True).distinct())


def results_awaiting_hosts() -> QuerySet[Any]:
    """The nights with reports that count only once a host confirms them, each with `awaiting`."""
    waiting = Q(tables__result_status="reported", tables__needs_host=True)
    nights = Night.objects.filter(waiting, tables__status="finished", cancelled=False)
    return nights.annotate(awaiting=Count("tables")).order_by("-starts_at")


def regulars(night: Night, search: str) -> QuerySet[Any]:
    """Those who came to other nights and are not at this one: the phoneless, then the latest."""
    here = night.attendees.filter(status__in=[*STAYING, "removed"]).values("user")
    before = Attendee.objects.exclude(user__in=here).filter(user__is_active=True)
    found = before.filter(matching(search, ["user__display_name"])).exclude(status="removed")
    people = found.values("user_id", "user__display_name").annotate(
        nights=Count("pk"), with_phone=Count("pk", filter=Q(has_phone=True)), last=Max("pk")
    )
    return people.annotate(has_phone=Q(with_phone__gt=0)).order_by("has_phone", "-last")


def name_at(night: Night, user: User) -> str:
    """One person has one name in a series, which is nobody else's in it."""
    if not night.series:
        return user.display_name
    listed = Attendee.objects.filter(night__series=night.series)
    last = listed.filter(user=user).values_list("name", flat=True).last()
    if last and is_numbered(last, user.display_name):
        return last
    others = listed.exclude(user=user).order_by().values_list("name", flat=True).distinct()
    return distinct_name(user.display_name, beside=others)


def user_of(code: str, player: int) -> User:
    if found := Attendee.objects.filter(night__code=code, pk=player).select_related("user").first():
        return found.user
    raise problems.not_found(_("Nobody with that number has checked in."))


def place_requests(night: Night) -> QuerySet[PlaceRequest]:
    recent = night.place_requests.filter(at__gt=timezone.now() - PLACE_REQUEST_LIFETIME)
    return recent.select_related("user").order_by("pk")


def get_night(code: str) -> Night | None:
    return next(iter(_with_code(code)), None)


@compiled
def _with_code(code: str) -> QuerySet[Night]:
    return Night.objects.filter(code=code)


def find_night(typed_code: str, *, caller: Caller) -> Night:
    """The night for a code as someone typed it; raises `not_found`, or `throttled` for guessing."""
    return codes.look_up(typed_code, get_night, caller=caller)


def tonight(user_id: int | None) -> list[Night]:
    """What the lobby shows this person. Each has their `attendance`, and `attending`.

    Every visit asks, and a few plain queries cost far less to build than one with subqueries.
    """
    coming = open_nights().order_by("starts_at")
    if not (rows := list(coming.values_list("pk", "starts_at", "doors_open_at", "listed"))):
        return []
    now, attendance, shown = timezone.now(), {}, []
    if user_id:
        came = Attendee.objects.filter(user_id=user_id, night__ended_at=None)
        attendance = dict(came.values_list("night_id", "status"))
    for pk, starts_at, doors_open_at, listed in rows:
        is_due = starts_at < now + DOORS_OPEN or (doors_open_at and doors_open_at <= now)
        if attendance.get(pk) in STAYING or (is_due and (listed or _signed_up(pk, user_id))):
            shown.append(pk)
    nights: list[Any] = list(coming.filter(pk__in=shown[:3])) if shown else []
    for night in nights:
        night.attendance = attendance.get(night.pk)
        night.attending = night.attendance in STAYING
    return nights


def _signed_up(night_id: int, user_id: int | None) -> bool:
    return SignUp.objects.filter(night=night_id, user_id=user_id or 0).exists()
