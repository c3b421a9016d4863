"""What tables do when something happens elsewhere."""

from typing import Any

from django.db.models import F, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts import signals as accounts
from games.accounts.models import User
from games.realtime import background, runtime
from games.realtime import signals as realtime
from games.tables import limits, scheduler, selectors, signals
from games.tables.commit import writer
from games.tables.commit.sql import Commit
from games.tables.live import delivery, presence, rooms
from games.tables.models import ChatLine, Place
from games.tables.players import blocks, persons
from games.web import jobs


@receiver(realtime.starting)
def start(**kwargs: Any) -> None:
    delivery.listen()
    background.spawn(rooms.watch_presence())
    writer.start()
    scheduler.start()


@receiver(realtime.stopping)
def stop(**kwargs: Any) -> None:
    scheduler.stop()
    writer.stop()


@receiver(realtime.healing)
async def heal(**kwargs: Any) -> None:
    rooms.refresh_presence()
    await rooms.catch_up_all()
    await background.query(scheduler.mark_attended, rooms.attended(), timezone.now())


@receiver(signals.committed)
def deliver(*, commits: list[Commit], **kwargs: Any) -> None:
    for commit in commits:
        runtime.call_soon(delivery.deliver, commit)
        if commit.change.table.bot_due:
            scheduler.wake()
    limits.count_stored(commits)


@receiver(accounts.renamed)
def follow_rename(*, user: User, **kwargs: Any) -> None:
    persons.show_as_now(user)


@receiver(accounts.barred)
def free_seats(*, user: User, **kwargs: Any) -> None:
    persons.unseat(user.pk)


@receiver(accounts.finding_shared_play)
def sit_together(*, source: User, target: User, **kwargs: Any) -> bool:
    return persons.sit_together(source, target)


@receiver(accounts.counting_belongings)
def count_tables(*, user: User, **kwargs: Any) -> dict[str, int]:
    return {_("Open tables"): selectors.tables_of(user.pk).count()}


@receiver(accounts.merging)
def merge(*, source: User, target: User, **kwargs: Any) -> None:
    persons.merge(source, target)


@receiver(accounts.exporting)
def export(*, user: User, **kwargs: Any) -> dict[str, Any]:
    """Not who has blocked them: that is the blocker's own business."""
    lines = ChatLine.objects.filter(user=user).order_by("pk")
    return {
        "tables": selectors.codes_of(user.pk),
        "blocks": list(blocks.listed(user).values("created_at", name=F("blocked__display_name"))),
        "chat": list(lines.values("table", "text", "at")),
    }


@receiver(accounts.erasing)
def erase(*, user: User, name: str, **kwargs: Any) -> None:
    persons.erase(user, name)


@receiver(accounts.tidying)
def tidy(*, user: User, **kwargs: Any) -> None:
    persons.tidy(user)


@jobs.every(seconds=600)
def forget_long_gone() -> None:
    presence.forget_long_gone()


@receiver(accounts.listing_participants)
def seated_now(**kwargs: Any) -> QuerySet[Place, Any]:
    return Place.objects.values("user_id")
