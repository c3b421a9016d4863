"""Coming and going, and what hosts do for one person."""

import zlib
from collections import defaultdict
from zoneinfo import ZoneInfo

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from games.accounts import services as accounts
from games.accounts.access import door, links, roles
from games.accounts.models import User, username_key
from games.history.models import Participant
from games.nights import selectors, signals
from games.nights.models import MOST_PLAYERS, NOTE_LENGTH, Adjustment, Attendee, Night, RoundTable
from games.nights.running import audit, lineup, returning, sign_ups
from games.nights.running.locking import hosting, locked, publish
from games.store.names import allowed_name, stand_ins
from games.store.selectors import current_store
from games.tables import interventions
from games.tables import selectors as table_selectors
from games.tables import services as tables
from games.web import limits, problems
from games.web.problems import Problem
from games.web.text import clean_name, distinct_name

MOST_ADJUSTMENTS = 1_000


def sign_up(*, code: str, user: User, earlier_player: int | None = None) -> None:
    """Keeps a place, or a turn on the waiting list. Signing up again changes nothing."""
    door.require_admitted(user)
    with locked(code) as night:
        returning.refuse_if_removed(night, user, earlier_player=earlier_player)
        if sign_ups.add(night, user):
            publish(night)


def withdraw(*, code: str, user: User) -> None:
    """Gives up a place or a turn. Someone who has checked in is checked out."""
    with locked(code) as night:
        release(night, user)


def check_in(
    *, code: str, user: User, family: str | None = None, earlier_player: int | None = None
) -> None:
    """Checking in again changes nothing, but brings back someone who was away or had left.

    `earlier_player` is whom this browser last checked in.
    """
    door.require_admitted(user)
    family = family and _allowed_family(family)
    with locked(code) as night:
        returning.refuse_if_removed(night, user, earlier_player=earlier_player)
        attendee = _attendee_for(night, user)
        if (
            attendee.has_phone
            and not attendee.hearsay
            and attendee.status == "present"
            and family in (None, attendee.family)
        ):
            return
        if not _is_staying(attendee):
            _require_open_doors(night)
        if attendee.pk and not attendee.has_phone:
            _return_seat(attendee)
        attendee.hearsay = False
        _arrive(night, attendee, family=family, has_phone=True)
        publish(night)


def check_out(*, code: str, user: User) -> None:
    """It forfeits a match in play, and frees their place. Points that were won stay."""
    with locked(code) as night:
        if attendee := night.attendees.filter(user=user, status__in=Attendee.STAYING).first():
            depart(night, attendee, "left")
            publish(night)


def add_player(
    *, code: str, by: User, name: str = "", username: str = "", family: str | None = None
) -> None:
    """Checks in someone who has no phone: a new guest by name, or a member by username.

    A member who neither signed up nor checks in themselves plays unrated on a helper's word.
    """
    with hosting(code, by) as night:
        if bool(name) == bool(username):
            raise problems.invalid("name", _("Give either a name or a member's username."))
        user = _member(username) if username else accounts.create_guest(display_name=name)
        attendee = _attendee_for(night, user)
        if roles.rank(by) >= roles.STAFF:
            attendee.hearsay = False
        elif username and attendee.pk is None and user != by:
            attendee.hearsay = not night.sign_ups.filter(user=user).exists()
        _bring_in(night, by, attendee, family=family)


def check_player_in(*, code: str, by: User, player: int) -> None:
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        if attendee.status != "present":
            _bring_in(night, by, attendee, family=None)


def check_player_out(*, code: str, by: User, player: int) -> None:
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        if attendee.status in Attendee.STAYING:
            depart(night, attendee, "left")
            audit.record(night, by, "checked_out", player=attendee)


def remove_player(*, code: str, by: User, player: int) -> None:
    """They leave the standings, and only a host can check them in again."""
    with hosting(code, by, even_if_ended=True) as night:
        attendee = selectors.find_attendee(night, player)
        if attendee.status != "removed":
            depart(night, attendee, "removed")
            audit.record(night, by, "removed", player=attendee)


def rename_player(*, code: str, by: User, player: int, name: str) -> None:
    """A guest's account is renamed too. A member keeps their own name outside this night.

    From then on only a host changes their name at this night.
    """
    with hosting(code, by, even_if_ended=True) as night:
        attendee = selectors.find_attendee(night, player)
        former = attendee.name
        attendee.former_name = attendee.former_name or former
        attendee.save(update_fields=["former_name"])
        if attendee.user.is_guest and (by.is_staff or not night.ended_at):
            accounts.rename(user=attendee.user, display_name=name)
        set_name(night, attendee, name)
        audit.record(night, by, "renamed", player=attendee, note=f"{former} → {attendee.name}")


def set_family(*, code: str, by: User, player: int, family: str) -> None:
    """People with the same family name sit together from the next seating on."""
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        attendee.family = _clean_family(family)
        attendee.save(update_fields=["family"])
        audit.record(night, by, "family_set", player=attendee, note=attendee.family)


def adjust_points(*, code: str, by: User, player: int, points: int, reason: str) -> None:
    with hosting(code, by, even_if_ended=True) as night:
        attendee = selectors.find_attendee(night, player)
        made = Adjustment.objects.filter(attendee__night=night).count()
        if limits.reached(made, MOST_ADJUSTMENTS):
            detail = _("A night takes at most %(count)d adjustments.") % {"count": MOST_ADJUSTMENTS}
            raise Problem("too_many_adjustments", detail)
        attendee.adjustments.create(points=points, reason=reason)
        note = f"{points:+}: {reason}"[:NOTE_LENGTH]
        audit.record(night, by, "adjusted", player=attendee, note=note)


def let_bot_finish(*, code: str, by: User, player: int) -> None:
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        table, seat = _require_seat(attendee)
        interventions.hand_to_bot(code=table.code, seat=seat)
        audit.record(night, by, "handed_to_bot", player=attendee, table=table)


def move_seat(*, code: str, by: User, player: int, holder: int | None = None) -> None:
    """Another player's phone plays the seat for the rest of the match; by default the host's."""
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        table, seat = _require_seat(attendee)
        user = by if holder is None else _staying(night, holder).user
        interventions.give_seat(code=table.code, seat=seat, holder_id=user.pk)
        audit.record(night, by, "seat_moved", player=attendee, holder=user, table=table)


def lend_phone(*, code: str, by: User, player: int) -> links.Link:
    """A one-time link that signs any other device in as this player, and leads to their table.

    Nothing changes for them until it is used: see `take_up_phone`.
    """
    with hosting(code, by) as night:
        attendee = _staying(night, player)
        link = links.issue_link(
            user=attendee.user,
            by=by,
            next_path=night.get_absolute_url(),
            lifetime=links.HELPER_LIFETIME,
        )
        audit.record(night, by, "link_issued", player=attendee)
        return link


def take_up_phone(*, code: str, user_id: int) -> None:
    """A device has just signed in as this person, so they no longer need another's."""
    with locked(code, even_if_ended=True) as night:
        attendee = night.attendees.filter(user_id=user_id, status__in=Attendee.STAYING).first()
        if attendee is None:
            return
        _return_seat(attendee)
        if not attendee.has_phone:
            attendee.has_phone = True
            attendee.save(update_fields=["has_phone"])
            lineup.update(night, attendee)
            publish(night)


def release(night: Night, user: User) -> None:
    """Frees whatever they hold at a locked night."""
    if attendee := night.attendees.filter(user=user, status__in=Attendee.STAYING).first():
        depart(night, attendee, "left")
    if sign_ups.drop(night, user.pk) or attendee:
        publish(night)


def depart(night: Night, attendee: Attendee, status: str) -> None:
    if seated := _seat_in_play(attendee):
        kicked = status == "removed"
        tables.remove_person(code=seated[0].code, user_id=attendee.user_id, kicked=kicked)
    attendee.status, attendee.left_at = status, attendee.left_at or timezone.now()
    attendee.save(update_fields=["status", "left_at"])
    if not night.ended_at:
        sign_ups.drop(night, attendee.user_id)
    lineup.update(night, attendee)


def set_name(night: Night, attendee: Attendee, name: str) -> None:
    attendee.name = _distinct_name(night, name, user_id=attendee.user_id)
    sat_at = RoundTable.objects.filter(placements__attendee=attendee).order_by("table_id")
    for table in sat_at.exclude(table=None).exclude(table__status="closed"):
        for number, seat in enumerate(table_selectors.locked_table(table.code).seats):
            if seat.user_id == attendee.user_id:
                interventions.rename_seat(code=table.code, seat=number, name=attendee.name)
    attendee.save(update_fields=["name"])
    if attendee.former_name:
        played = Participant.objects.filter(match__night=night.code, user_id=attendee.user_id)
        played.update(name=attendee.name)


def set_past_names(user: User, name: str) -> None:
    """At all their nights that have ended, in three queries. It touches no table and no match."""
    theirs = list(Attendee.objects.filter(user=user).exclude(night__ended_at=None))
    alike = Attendee.objects.filter(night__attendees__user=user, name__istartswith=name)
    taken = defaultdict(list)
    for night_id, other in alike.exclude(user=user).values_list("night_id", "name"):
        taken[night_id].append(other)
    for attendee in theirs:
        attendee.name = distinct_name(name, beside=taken[attendee.night_id])
    Attendee.objects.bulk_update(theirs, ["name"])


def _attendee_for(night: Night, user: User) -> Attendee:
    if attendee := night.attendees.filter(user=user).first():
        return attendee
    if limits.reached(night.attendees.exclude(status="removed").count(), MOST_PLAYERS):
        detail = _("This night is full: it takes %(count)d players.") % {"count": MOST_PLAYERS}
        raise Problem("night_full", detail)
    name = _distinct_name(night, user.display_name, user_id=user.pk)
    return Attendee(night=night, user=user, name=name, has_phone=False)


def _is_staying(attendee: Attendee) -> bool:
    return attendee.pk is not None and attendee.status in Attendee.STAYING


def _staying(night: Night, player: int) -> Attendee:
    if not _is_staying(attendee := selectors.find_attendee(night, player)):
        raise Problem("not_here", _("That player has left. Check them back in first."))
    return attendee


def _require_open_doors(night: Night) -> None:
    if night.doors_open_at and not night.doors_are_open:
        opens = night.doors_open_at.astimezone(ZoneInfo(current_store().time_zone))
        when = {"time": formats.date_format(opens, "DATETIME_FORMAT"), "zone": opens.tzname()}
        raise Problem("doors_closed", _("The doors open on %(time)s (%(zone)s).") % when)


def _bring_in(night: Night, by: User, attendee: Attendee, *, family: str | None) -> None:
    """A helper cannot pull in the staff, whose seats and results would then be theirs to spoil."""
    user = attendee.user
    if not user.is_active or user.is_banned:
        raise Problem("inactive", _("That account is deactivated or banned."))
    if user.is_staff and not by.is_staff and not _is_staying(attendee):
        roles.require_may_manage(by, user)
    action = "brought_back" if attendee.status == "removed" else "checked_in"
    door.admit(User.objects.filter(pk=user.pk))
    _arrive(night, attendee, family=family, has_phone=attendee.has_phone)
    audit.record(night, by, action, player=attendee)


def _return_seat(attendee: Attendee) -> None:
    if seated := _seat_in_play(attendee):
        interventions.give_seat(code=seated[0].code, seat=seated[1], holder_id=attendee.user_id)


def _arrive(night: Night, attendee: Attendee, *, family: str | None, has_phone: bool) -> None:
    sign_ups.take_place(night, attendee.user)
    was_here = attendee.pk and attendee.status == "present"
    attendee.status, attendee.left_at, attendee.has_phone = "present", None, has_phone
    if family is not None:
        attendee.family = _clean_family(family)
    attendee.save()
    lineup.update(night, attendee)
    if not was_here:
        signals.arrived.send(None, night=night, attendee=attendee)


def _member(username: str) -> User:
    members = User.objects.filter(is_active=True, is_guest=False)
    if user := members.filter(username_key=username_key(username)).first():
        return user
    raise problems.invalid("username", _("No member has that username."))


def _clean_family(family: str) -> str:
    return clean_name(family) if family.strip() else ""


def _allowed_family(typed: str) -> str:
    """Everyone who types the same rude name gets the same stand-in, and so still sits together."""
    family = _clean_family(typed)
    if not family or allowed_name(family) == family:
        return family
    names = stand_ins.FRIENDLY_NAMES
    return names[zlib.crc32(family.casefold().encode()) % len(names)]


def _distinct_name(night: Night, wanted: str, *, user_id: int) -> str:
    others = night.attendees.exclude(user_id=user_id).values_list("name", flat=True)
    return distinct_name(clean_name(wanted), beside=others)


def _seat_in_play(attendee: Attendee) -> tuple[RoundTable, int] | None:
    for table in RoundTable.objects.filter(status="playing", placements__attendee=attendee):
        state = table_selectors.locked_table(table.code)
        if state.status == "playing" and (seat := state.seat_of(attendee.user_id)) is not None:
            return table, seat
    return None


def _require_seat(attendee: Attendee) -> tuple[RoundTable, int]:
    if seated := _seat_in_play(attendee):
        return seated
    raise Problem("not_playing", _("That player is not in a match just now."))
