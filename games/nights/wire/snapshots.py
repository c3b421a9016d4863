"""A night as clients are told of it."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import msgspec
from django.utils.translation import gettext

from games.engine import registry
from games.nights import selectors
from games.nights.autopilot.state import describe, plan_of
from games.nights.models import Attendee, Night, Round, RoundTable
from games.nights.running import audit
from games.nights.selectors import Evening
from games.nights.wire.places import (
    NightGuest,
    place_request,
    sign_ups,
)
from games.nights.wire.shapes import (
    LiveTable,
    NightAdjustment,
    NightConsole,
    NightPlayer,
    NightRound,
    NightSeat,
    NightStanding,
    NightSummary,
    NightTable,
    NightView,
)
from games.nights.wire.shapes import NightMessage as NightMessage
from games.nights.wire.shapes import Presence as Presence
from games.nights.wire.shapes import TableStatus as TableStatus
from games.tables.decide.state import decode_shell, decode_table
from games.web import address

ACTS_ON_CONSOLE = 30

_encode = msgspec.json.Encoder().encode


class NightRendering:
    """One reading of a night, for any number of readers."""

    def __init__(
        self, night: Night, *, all_tables: bool = False, revision: int | None = None
    ) -> None:
        self._revision = selectors.revision(night) if revision is None else revision
        self.evening = evening = selectors.evening(night)
        wanted = evening.tables if all_tables else evening.current_tables
        self._stored = selectors.stored([table.code for table in wanted])
        self.states = {code: decode_shell(state) for code, state in self._stored.items()}
        self.playing = [code for code, state in self.states.items() if state.status == "playing"]
        # No lock is held, and nobody may be told that their match is over without its result.
        over = self.states.keys() - self.playing
        selectors.catch_up(evening, [t for t in wanted if t.status == "playing" and t.code in over])
        self.by_user = {attendee.user_id: attendee for attendee in evening.attendees}
        self.table_of = self._tables_by_user()
        self._sign_up_rows = selectors.sign_ups(night)
        self.sign_ups = sign_ups(self._sign_up_rows)
        self.missed = {row.user_id for row in self._sign_up_rows if row.missed}
        unanswered = selectors.place_requests(night).filter(allowed_on=None)
        self.place_requests = {row.user_id: place_request(row) for row in unanswered}
        self.public = self._public()
        self.crowd = max(len(evening.attendees), len(self.sign_ups))
        self.head = _encode(self.public).removesuffix(_encode(self.private(None))[1:])

    def for_reader(self, user_id: int | None) -> bytes:
        return self.head + _encode(self.private(user_id))[1:]

    def message(self, user_id: int | None, *, live: bool) -> str:
        moments = as_list(live_tables(self._stored).values()) if live else b"null"
        return message(self.for_reader(user_id), moments)

    def console(self, user_id: int) -> NightConsole:
        evening = self.evening
        here = {each.user_id for each in evening.attendees if each.status in Attendee.STAYING}
        return NightConsole(
            night=msgspec.structs.replace(self.public, **self.private(user_id)),
            players=[player(attendee) for attendee in evening.attendees],
            rounds=[describe_round(evening, round) for round in evening.rounds.values()],
            tables=[self._table(table) for table in evening.tables],
            log=[audit.describe(act) for act in audit.acts(evening.night)[:ACTS_ON_CONSOLE]],
            expected=[
                NightGuest(
                    **msgspec.structs.asdict(shown), user_id=row.user_id, name=row.user.display_name
                )
                for row in self._sign_up_rows
                if row.user_id not in here and (shown := self.sign_ups.get(row.user_id))
            ],
            place_requests=list(self.place_requests.values()),
        )

    def private(self, user_id: int | None) -> dict[str, Any]:
        """The last fields of a `NightView`, in their order."""
        reader = user_id or 0
        attendee = self.by_user.get(reader)
        return {
            "your_table": self.table_of.get(reader),
            "you": player(attendee) if attendee else None,
            "sign_up": self.sign_ups.get(reader),
            "missed_place": reader in self.missed,
            "place_request": self.place_requests.get(reader),
        }

    def _tables_by_user(self) -> dict[int | None, str]:
        """A person's own seat, or else one that their phone plays for someone."""
        seats = [
            (seat, state.code)
            for state in self.states.values()
            if state.status in ("waiting", "playing")
            for seat in state.seats
            if not seat.left
        ]
        held = {seat.holder_id: code for seat, code in seats}
        return held | {seat.user_id: code for seat, code in seats}

    def _public(self) -> NightView:
        evening, night = self.evening, self.evening.night
        return NightView(
            **msgspec.structs.asdict(summary(night)),
            revision=self._revision,
            paused=night.paused,
            announcement=night.announcement or None,
            plan=plan_of(night),
            autopilot=describe(night),
            next_at=night.next_at,
            present=sum(attendee.status == "present" for attendee in evening.attendees),
            signed_up=sum(each.status == "in" for each in self.sign_ups.values()),
            waiting=sum(each.status == "waiting" for each in self.sign_ups.values()),
            round=describe_round(evening, evening.last_round) if evening.last_round else None,
            tables=[self._table(table) for table in evening.current_tables],
            standings=standings(evening),
            ranked=len(evening.standings),
        )

    def _table(self, table: RoundTable) -> NightTable:
        evening, state = self.evening, self.states[table.code]
        results = {placed.player: placed for placed in evening.placed[table.pk]}
        seats = []
        for number, seat in enumerate(state.seats):
            attendee = self.by_user.get(seat.user_id or 0)
            result = results.get(attendee.pk) if attendee and evening.stands(table) else None
            shared = seat.holder_id not in (None, seat.user_id)
            holder = self.by_user.get(seat.holder_id or 0) if shared else None
            seats.append(
                NightSeat(
                    seat=number,
                    name=attendee.name if attendee else seat.name,
                    kind="bot" if seat.bot_level else "human",
                    player=attendee.pk if attendee else None,
                    left=seat.left,
                    stand_in=seat.stand_in,
                    shared=shared,
                    place=result.place if result else None,
                    points=result.points if result else None,
                    holder=holder.pk if holder else None,
                    holder_name=holder.name if holder else None,
                    avatar=attendee.user.avatar if attendee else None,
                    is_staff=bool(attendee and attendee.user.is_staff),
                )
            )
        return NightTable(
            code=table.code,
            round=evening.rounds[table.round_id].number,
            number=table.number,
            game=state.slug,
            is_final=table.is_final,
            status="voided" if table.match_id in evening.voided else table.status,  # type: ignore[arg-type]
            match_id=state.match_id,
            seats=seats,
        )


def live_tables(stored: dict[str, str]) -> dict[str, bytes]:
    """Those in play, each as an encoded `LiveTable`."""
    playing = [code for code in sorted(stored) if decode_shell(stored[code]).status == "playing"]
    tables = [decode_table(stored[code]) for code in playing]
    shown = [LiveTable(t.code, t.to_act, t.options, t.game.view(t.play), t.slug) for t in tables]
    return {table.code: _encode(table) for table in shown}


def as_list(encoded: Iterable[bytes]) -> bytes:
    return b"[%s]" % b",".join(encoded)


def message(night: bytes, live: bytes) -> str:
    """A `NightMessage`, from its encoded parts."""
    return (b'{"type":"night","night":%s,"live":%s}' % (night, live)).decode()


def summary(night: Night) -> NightSummary:
    return NightSummary(
        code=night.code,
        name=night.name,
        status="ended" if night.ended_at else "open",
        starts_at=night.starts_at,
        ended_at=night.ended_at,
        listed=night.listed,
        join_url=address.public_url() + night.get_absolute_url(),
        capacity=night.capacity,
        where=night.where,  # type: ignore[arg-type]
        doors_open_at=night.doors_open_at,
        prize=night.prize,
        cancelled=night.cancelled,
        cancel_reason=night.cancel_reason,
        series=night.series or None,
    )


def player(attendee: Attendee) -> NightPlayer:
    return NightPlayer(
        player=attendee.pk,
        name=attendee.name,
        status=attendee.status,  # type: ignore[arg-type]
        family=attendee.family,
        has_phone=attendee.has_phone,
        checked_in_at=attendee.checked_in_at,
        user_id=attendee.user_id,
    )


def describe_round(evening: Evening, round: Round) -> NightRound:
    own = [table for table in evening.tables if table.round_id == round.pk]
    playing = round.pk in evening.starting or any(table.status == "playing" for table in own)
    installed = round.game in registry.slugs()
    return NightRound(
        number=round.number,
        status="draft" if round.started_at is None else "playing" if playing else "finished",
        game=round.game,
        game_name=gettext(registry.get(round.game).name) if installed else round.game,
        options=registry.complete_options(round.game, round.options),
        turn_seconds=round.turn_seconds,
        table_size=round.table_size,
        finalists=round.finalists,
        started_at=round.started_at,
        tables=[table.code for table in own],
    )


def standings(evening: Evening) -> list[NightStanding]:
    attendees = {attendee.pk: attendee for attendee in evening.attendees}
    adjustments = defaultdict(list)
    for each in evening.adjustments:
        adjustments[each.attendee_id].append(NightAdjustment(each.points, each.reason, each.at))
    return [
        NightStanding(
            player=tally.player,
            name=attendees[tally.player].name,
            points=tally.points,
            rank=tally.rank,
            wins=tally.wins,
            played=tally.played,
            opposition=round(float(tally.opposition), 2),
            final_place=tally.final_place,
            status=attendees[tally.player].status,  # type: ignore[arg-type]
            avatar=attendees[tally.player].user.avatar,
            is_staff=attendees[tally.player].user.is_staff,
            adjustments=adjustments[tally.player],
        )
        for tally in evening.standings
    ]
