"""Someone who is blocked cannot join the blocker's tables, and the blocker does not hear them."""

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.tables import limits
from games.tables.decide import seating
from games.tables.decide.state import TableState
from games.tables.models import Block
from games.web import problems
from games.web.limits import reached


def block(*, table: TableState, user: User, seat: int) -> None:
    """A companion's seat stands for the person whose phone it is on."""
    target = seating.require_seat(table, seat)
    other_id = target.user_id or target.holder_id
    if other_id is None:
        raise problems.invalid("seat", _("No person is playing that seat."))
    if other_id == user.pk:
        raise problems.invalid("seat", _("That is your own seat."))
    if reached(listed(user).exclude(blocked_id=other_id).count(), limits.BLOCKS_PER_USER):
        detail = _("You have blocked %(count)d people already. Unblock someone first.")
        raise problems.throttled(detail % {"count": limits.BLOCKS_PER_USER}, retry_after=60)
    # A guest who never played is deleted in time, though a closed table still names them.
    if User.objects.filter(pk=other_id, erased_at=None).exists():
        Block.objects.get_or_create(blocker=user, blocked_id=other_id)


def undo(*, user: User, block_id: int) -> None:
    """Undoing it again changes nothing."""
    listed(user).filter(pk=block_id).delete()


def listed(user: User) -> QuerySet[Block]:
    return Block.objects.filter(blocker=user).select_related("blocked").order_by("-pk")


def blockers_of(user_id: int) -> set[int]:
    return set(Block.objects.filter(blocked_id=user_id).values_list("blocker_id", flat=True))


def avoided_by(user_id: int) -> set[int]:
    """Those who have blocked this person, and those whom they have blocked."""
    pairs = _involving(user_id).values_list("blocker_id", "blocked_id")
    return {person for pair in pairs for person in pair} - {user_id}


def forget(user_id: int) -> None:
    _involving(user_id).delete()


def hand_over(*, source_id: int, target_id: int) -> None:
    pairs = _involving(source_id).values_list("blocker_id", "blocked_id")
    moved = [[target_id if person == source_id else person for person in pair] for pair in pairs]
    forget(source_id)
    Block.objects.bulk_create(
        [Block(blocker_id=by, blocked_id=of) for by, of in moved if by != of], ignore_conflicts=True
    )


def _involving(user_id: int) -> QuerySet[Block]:
    return Block.objects.filter(Q(blocker_id=user_id) | Q(blocked_id=user_id))
