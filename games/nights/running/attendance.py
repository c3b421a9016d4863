"""Coming and going, and what hosts do for one person."""

from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts import services as accounts
from games.accounts.access import links
from games.accounts.models import User, username_key
from games.nights import selectors, signals
from games.nights.models import MOST_PLAYERS, Attendee, Night, RoundTable
from games.nights.running import audit, lineup
from games.nights.running.locking import changing, hosting
from games.tables import interventions
from games.tables import selectors as table_selectors
from games.tables import services as tables
from games.web import limits, problems
from games.web.problems import Problem
from games.web.text import clean_name, distinct_name


def check_in(*, code: str, user: User, family: str | None = None) -> None:
    """Checking in again changes nothing, but brings back someone who was away or had left."""
    with changing(code) as night:
        attendee = _attendee_for(night, user)
        if attendee.status == "removed":
            raise Problem("removed", _("The staff have removed you from this night."), status=403)
        _arrive(night, attendee, family=family, has_phone=True)


def check_out(*, code: str, user: User) -> None:
    """It forfeits a match in play. Points that were won stay."""
    with changing(code) as night:
        if attendee := night.attendees.filter(user=user, status__in=["present", "away"]).first():
            depart(night, attendee, "left")


def add_player(
    *, code: str, by: User, name: str = "", username: str = "", family: str | None = None
) -> None:
    """Checks in someone who has no phone: a new guest by name, or a member by username."""
    with hosting(code, by) as night:
        if bool(name) == bool(username):
            raise problems.invalid("name", _("Give either a name or a member's username."))
        user = _member(username) if username else accounts.create_guest(display_name=name)
        attendee = _attendee_for(night, user)
        _arrive(night, attendee, family=family, has_phone=attendee.has_phone)
        audit.record(night, by, "checked_in", player=attendee)


def check_player_in(*, code: str, by: User, player: int) -> None:
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        if not attendee.user.is_active:
            raise Problem("inactive", _("That account is deactivated."))
        if attendee.status != "present":
            _arrive(night, attendee, family=None, has_phone=attendee.has_phone)
            audit.record(night, by, "checked_in", player=attendee)


def check_player_out(*, code: str, by: User, player: int) -> None:
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        if attendee.status in ("present", "away"):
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
    """A guest's account is renamed too. A member keeps their own name outside this night."""
    with hosting(code, by, even_if_ended=True) as night:
        attendee = selectors.find_attendee(night, player)
        former = attendee.name
        if attendee.user.is_guest:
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
        user = by if holder is None else selectors.find_attendee(night, holder).user
        interventions.give_seat(code=table.code, seat=seat, holder_id=user.pk)
        audit.record(night, by, "seat_moved", player=attendee, holder=user, table=table)


def lend_phone(*, code: str, by: User, player: int) -> links.Link:
    """A one-time link that signs any other device in as this player, and leads to their table."""
    with hosting(code, by) as night:
        attendee = selectors.find_attendee(night, player)
        link = links.issue_link(
            user=attendee.user,
            by=by,
            next_path=night.get_absolute_url(),
            lifetime=links.HELPER_LIFETIME,
        )
        if seated := _seat_in_play(attendee):
            interventions.give_seat(code=seated[0].code, seat=seated[1], holder_id=attendee.user_id)
        attendee.has_phone = True
        attendee.save(update_fields=["has_phone"])
        lineup.update(night, attendee)
        audit.record(night, by, "link_issued", player=attendee)
        return link


def depart(night: Night, attendee: Attendee, status: str) -> None:
    if seated := _seat_in_play(attendee):
        kicked = status == "removed"
        tables.remove_person(code=seated[0].code, user_id=attendee.user_id, kicked=kicked)
    attendee.status, attendee.left_at = status, attendee.left_at or timezone.now()
    attendee.save(update_fields=["status", "left_at"])
    lineup.update(night, attendee)


def set_name(night: Night, attendee: Attendee, name: str) -> None:
    attendee.name = _distinct_name(night, name, user_id=attendee.user_id)
    sat_at = RoundTable.objects.filter(placements__attendee=attendee).order_by("table_id")
    for table in sat_at.exclude(table__status="closed"):
        for number, seat in enumerate(table_selectors.locked_table(table.code).seats):
            if seat.user_id == attendee.user_id:
                interventions.rename_seat(code=table.code, seat=number, name=attendee.name)
    attendee.save(update_fields=["name"])


def _attendee_for(night: Night, user: User) -> Attendee:
    if attendee := night.attendees.filter(user=user).first():
        return attendee
    if limits.reached(night.attendees.exclude(status="removed").count(), MOST_PLAYERS):
        detail = _("This night is full: it takes %(count)d players.") % {"count": MOST_PLAYERS}
        raise Problem("night_full", detail)
    name = _distinct_name(night, user.display_name, user_id=user.pk)
    return Attendee(night=night, user=user, name=name, has_phone=False)


def _arrive(night: Night, attendee: Attendee, *, family: str | None, has_phone: bool) -> None:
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
