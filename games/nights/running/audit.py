"""Who did what at a night."""

from datetime import datetime

import msgspec
from django.db.models import QuerySet
from django.utils.translation import gettext, gettext_noop

from games.accounts.models import User
from games.nights.models import Act, Attendee, Night, RoundTable

WORDS = {
    "created": gettext_noop("Set up the night"),
    "edited": gettext_noop("Changed the night's details"),
    "paused": gettext_noop("Paused the clocks"),
    "resumed": gettext_noop("Resumed the clocks"),
    "ended": gettext_noop("Ended the night"),
    "reopened": gettext_noop("Reopened the night"),
    "cancelled": gettext_noop("Cancelled the night"),
    "announced": gettext_noop("Made an announcement"),
    "announcement_removed": gettext_noop("Took the announcement down"),
    "added_time": gettext_noop("Added time"),
    "skipped": gettext_noop("Skipped ahead"),
    "took_over": gettext_noop("Took over from the autopilot"),
    "handed_back": gettext_noop("Handed the night back to the autopilot"),
    "adjusted": gettext_noop("Adjusted the points of %(player)s"),
    "brought_back": gettext_noop("Brought back %(player)s, who had been removed"),
    "checked_in": gettext_noop("Checked in %(player)s"),
    "checked_out": gettext_noop("Checked out %(player)s"),
    "removed": gettext_noop("Removed %(player)s"),
    "renamed": gettext_noop("Renamed %(player)s"),
    "family_set": gettext_noop("Changed the family of %(player)s"),
    "handed_to_bot": gettext_noop("Let a bot finish for %(player)s"),
    "seat_moved": gettext_noop("Moved the seat of %(player)s to the phone of %(holder)s"),
    "link_issued": gettext_noop("Showed a sign-in code for %(player)s"),
    "place_given_back": gettext_noop("Let another browser in as %(holder)s"),
    "drafted": gettext_noop("Drafted round %(round)s"),
    "moved": gettext_noop("Moved %(player)s to table %(table)s"),
    "discarded": gettext_noop("Discarded the draft of round %(round)s"),
    "started": gettext_noop("Started round %(round)s"),
    "called_time": gettext_noop("Called time on round %(round)s"),
    "voided": gettext_noop("Voided table %(table)s of round %(round)s"),
}


class NightAct(msgspec.Struct):
    """`text` says it in words. `note` is a former name, a family or a reason.

    `by_id` is 0 when the autopilot acted.
    """

    id: int
    at: datetime
    by: str
    by_id: int
    action: str
    text: str
    player: int | None
    round: int | None
    table: int | None
    note: str


def record(
    night: Night,
    by: User | None,
    action: str,
    *,
    player: Attendee | None = None,
    holder: User | None = None,
    round: int | None = None,
    table: RoundTable | None = None,
    note: str = "",
) -> None:
    assert action in WORDS
    Act.objects.create(
        night=night,
        by=by,
        action=action,
        player=player,
        holder=holder,
        round=table.round.number if table else round,
        table=table.number if table else None,
        note=note,
    )


def acts(night: Night) -> QuerySet[Act]:
    return night.acts.select_related("by", "player", "holder").order_by("-pk")


def describe(act: Act) -> NightAct:
    values = {"player": act.player, "holder": act.holder, "round": act.round, "table": act.table}
    return NightAct(
        id=act.pk,
        at=act.at,
        by=act.by.display_name if act.by else gettext("Autopilot"),
        by_id=act.by_id or 0,
        action=act.action,
        text=gettext(WORDS[act.action]) % values,
        player=act.player_id,
        round=act.round,
        table=act.table,
        note=act.note,
    )
