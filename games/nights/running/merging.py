"""Two accounts become one person, at every night of either."""

from games.accounts.models import User
from games.nights import selectors
from games.nights.models import Act, Attendee, Night, Placement
from games.nights.running import lineup, sign_ups
from games.nights.running.locking import changing

# Of two check-ins, the state that stands. A host's removal outlives a merge.
PRECEDENCE = ["removed", "present", "away", "left"]


def merge(*, source: User, target: User) -> None:
    for code in selectors.codes_known_to(source.pk):
        with changing(code, even_if_ended=True) as night:
            _merge_attendees(night, source, target)
            _merge_sign_ups(night, source, target)
    Act.objects.filter(by=source).update(by=target)
    Act.objects.filter(holder=source).update(holder=target)


def _merge_attendees(night: Night, source: User, target: User) -> None:
    if (going := night.attendees.filter(user=source).first()) is None:
        return
    if (staying := night.attendees.filter(user=target).first()) is None:
        going.user = target
        going.save(update_fields=["user"])
        return
    status = min(going.status, staying.status, key=PRECEDENCE.index)
    for attendee in (going, staying):
        _take_out_of_draft(night, attendee)
    # A table that both sat at has never played, or the merge would have been refused.
    going.placements.filter(table__placements__attendee=staying).delete()
    Placement.objects.filter(attendee=going).update(attendee=staying)
    going.adjustments.update(attendee=staying)
    Act.objects.filter(player=going).update(player=staying)
    going.delete()
    if going.former_name and not staying.former_name:
        staying.name, staying.former_name = going.name, going.former_name
    staying.status = status
    staying.left_at = None if status in Attendee.STAYING else staying.left_at or going.left_at
    staying.checked_in_at = min(staying.checked_in_at, going.checked_in_at)
    staying.family = staying.family or going.family
    staying.has_phone |= going.has_phone
    staying.hearsay &= going.hearsay
    staying.save()
    lineup.update(night, staying)


def _take_out_of_draft(night: Night, attendee: Attendee) -> None:
    attendee.status = "left"
    attendee.save(update_fields=["status"])
    lineup.update(night, attendee)


def _merge_sign_ups(night: Night, source: User, target: User) -> None:
    """They keep the better of the two: a place, or else the earlier turn."""
    both = night.sign_ups.filter(user__in=[source, target])
    kept = both.order_by("-has_place", "missed", "pk").first()
    if kept is None or night.attendees.filter(user=target, status="removed").exists():
        both.delete()
    else:
        both.exclude(pk=kept.pk).delete()
        both.update(user=target)
    sign_ups.fill_places(night)
