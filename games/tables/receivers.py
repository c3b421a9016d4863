"""What tables do when something happens elsewhere."""

from typing import Any

import msgspec
from django.db.models import QuerySet
from django.dispatch import receiver
from django.utils import timezone
from msgspec.structs import replace

from games.accounts import signals as accounts
from games.accounts.models import User
from games.engine import registry
from games.realtime import background, runtime
from games.realtime import signals as realtime
from games.tables import interventions, scheduler, selectors, services, signals
from games.tables.commit import writer
from games.tables.commit.sql import Commit
from games.tables.decide.state import decode_shell
from games.tables.live import delivery, rooms
from games.tables.models import Place, Table


@receiver(realtime.starting)
def start(**kwargs: Any) -> None:
    delivery.listen()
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


@receiver(accounts.renamed)
def follow_rename(*, user: User, **kwargs: Any) -> None:
    interventions.rename_person(user_id=user.pk, name=user.display_name)


@receiver(accounts.erasing)
def erase(*, user: User, name: str, **kwargs: Any) -> None:
    for code in sorted(selectors.codes_of(user.pk)):
        services.remove_person(code=code, user_id=user.pk)
    # Closed tables and leavers' seats keep a name but no place. Erasing is rare, so it scans.
    named = Table.objects.filter(state__contains=f'"user_id":{user.pk},').order_by("code")
    for row in named.select_for_update(no_key=True):
        table = decode_shell(row.state)
        theirs = [number for number, seat in enumerate(table.seats) if seat.user_id == user.pk]
        if table.status != "closed" and table.slug in registry.slugs():
            for number in theirs:
                interventions.rename_seat(code=row.code, seat=number, name=name)
        else:
            # Nobody can be playing here, and the game may no longer be able to read the table.
            seats = [replace(s, name=name) if n in theirs else s for n, s in enumerate(table.seats)]
            row.state = msgspec.json.encode(replace(table, seats=tuple(seats))).decode()
            row.save(update_fields=["state"])


@receiver(accounts.listing_participants)
def seated_now(**kwargs: Any) -> QuerySet[Place, Any]:
    return Place.objects.values("user_id")
