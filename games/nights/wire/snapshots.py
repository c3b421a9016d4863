"""A night as clients are told of it."""

import time
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import msgspec
from django.db.models import QuerySet

from games.engine import registry
from games.history.models import REAL
from games.nights import models, selectors, storage
from games.nights.autopilot.state import describe, game_name, plan_of
from games.nights.decide.state import STAYING, Attendee, NightState, Placement, Round, Table
from games.nights.models import Night
from games.nights.wire import shapes
from games.tables.public import Seat, TableState, decode_shell, distinct_avatars, get_tables
from games.web import address
from games.web.database.compiling import compiled

_encode = msgspec.json.Encoder().encode
_NO_RESULT = Placement(0, 0, 0)


class Account(NamedTuple):
    """What a night shows of a player's account. Whole ones would double the cost of reading it."""

    player_id: int | None = None
    avatar: int | None = None
    is_staff: bool = False


class NightRendering:
    """One reading of a night, for any number of readers."""

    def __init__(self, night: Night, revision: int) -> None:
        self.night, self.made_at = night, time.monotonic()
        self.state = state = storage.read(night)
        self._current = [table for table in state.current_tables if table.code]
        self._online = _read_online(self._current)
        self.playing = [code for code, table in self._online.items() if table.status == "playing"]
        self._catch_up()
        self._by_player = state.by_player()
        self._by_user = {attendee.user_id: attendee for attendee in state.attendees}
        self._accounts = accounts(night)
        self._table_of, self._busy = self._tables_by_user(), state.busy()
        self._sign_up_rows = {row.user_id: row for row in state.sign_ups}
        turns = count(1)
        self.sign_ups = {
            row.user_id: _sign_up(row, 0 if row.has_place else next(turns))
            for row in state.sign_ups
            if not row.missed
        }
        unanswered = selectors.place_requests(night).filter(allowed_on=None)
        self.place_requests = {
            row.user_id: shapes.NightPlaceRequest(row.pk, row.user.display_name, row.number)
            for row in unanswered
        }
        self.public = self._public(revision)
        self.crowd = max(len(state.attendees), len(self.sign_ups))

    @cached_property
    def head(self) -> bytes:
        """What is the same for every reader, encoded."""
        return _encode(self.public).removesuffix(_encode(self.private(None))[1:])

    @cached_property
    def all_tables(self) -> list[shapes.NightTable]:
        """With those of earlier rounds, which only the console shows."""
        shown = {table.code: table for table in self.public.tables}
        earlier = [table for table in self.state.tables if table.code not in shown]
        online = _read_online(earlier)
        return [
            shown.get(table.code) or self.table(table, online.get(table.code))
            for table in self.state.tables
            if table.code
        ]

    def whole(self, user_id: int | None) -> shapes.NightView:
        return msgspec.structs.replace(self.public, **self.private(user_id))

    def for_reader(self, user_id: int | None) -> bytes:
        """The `whole` night, encoded."""
        return self.head + _encode(self.private(user_id))[1:]

    def private(self, user_id: int | None) -> dict[str, Any]:
        """The last fields of a `NightView`, in their order."""
        reader = user_id or 0
        attendee, sign_up = self._by_user.get(reader), self._sign_up_rows.get(reader)
        busy_at = self._busy.get(attendee.pk) if attendee else None
        return {
            "your_table": self._table_of.get(reader),
            "you": self.player(attendee) if attendee else None,
            "sign_up": self.sign_ups.get(reader),
            "missed_place": bool(sign_up and sign_up.missed),
            "place_request": self.place_requests.get(reader),
            "your_real_table": (busy_at and busy_at.real_code) or None,
            "moved_from": sign_up and sign_up.moved_from,
        }

    def free_players(self) -> list[shapes.FreePlayer]:
        """Those whom a real table can be opened with."""
        return [
            shapes.FreePlayer(each.pk, each.name, self._accounts[each.pk].avatar)
            for each in self.state.attendees
            if each.status in STAYING
            and each.pk not in self._busy
            and self.state.venue(each) == "shop"
        ]

    def table(self, table: Table, online: TableState | None = None) -> shapes.NightTable:
        state = self.state
        placed = {each.attendee_id: each for each in state.placed[table.pk]}
        people = [self._by_player[player] for player in placed if player in self._by_player]
        seats = online.seats if online else [_real_seat(table, each) for each in people]
        results = placed if state.stands(table) else {}
        shown = [self._seat(number, seat, results) for number, seat in enumerate(seats)]
        for seat, avatar in zip(shown, distinct_avatars(s.avatar for s in shown), strict=True):
            seat.avatar = avatar
        return shapes.NightTable(
            code=table.code,
            round=state.rounds[table.round_id].number if table.round_id else 0,
            number=table.number,
            game=online.slug if online else "",
            is_final=table.is_final,
            status="voided" if table.match_id in state.voided else table.status,
            match_id=str(table.match_id) if table.match_id else None,
            seats=shown,
            seat_count=len(seats),
            real=table.is_real,
            real_game=table.real_game or None,
            weight=table.weight,
            result_status=table.result_status or None,
            counts=any(each.points is not None for each in results.values()),
            needs_host=table.needs_host,
            failed=bool(table.failed_at) and state.in_play(table),
        )

    def _seat(self, number: int, seat: Seat, results: dict[int, Placement]) -> shapes.NightSeat:
        attendee = self._by_user.get(seat.user_id or 0)
        player = attendee.pk if attendee else 0
        result = results.get(player) or _NO_RESULT
        shared = seat.holder_id not in (None, seat.user_id)
        holder = self._by_user.get(seat.holder_id or 0) if shared else None
        return shapes.NightSeat(
            seat=number,
            name=attendee.name if attendee else seat.name,
            kind="bot" if seat.bot_level else "human",
            player=player or None,
            left=seat.left,
            stand_in=seat.stand_in,
            shared=shared,
            place=result.place,
            points=result.points,
            holder=holder.pk if holder else None,
            holder_name=holder.name if holder else None,
            score=int(result.score) if result.score and result.score % 1 == 0 else result.score,
            team=result.team,
            **self._accounts[player]._asdict(),
        )

    def player(self, attendee: Attendee) -> shapes.NightPlayer:
        return shapes.NightPlayer(
            player=attendee.pk,
            name=attendee.name,
            status=attendee.status,
            family=attendee.family,
            has_phone=attendee.has_phone,
            checked_in_at=attendee.checked_in_at,
            user_id=attendee.user_id,
            at=self.state.venue(attendee),
        )

    def _catch_up(self) -> None:
        """No lock is held, and nobody may be told that their match is over without its result."""
        over = self._online.keys() - self.playing
        if ended := {t.pk: t for t in self._current if t.status == "playing" and t.code in over}:
            for pk, status in self.night.tables.filter(pk__in=ended).values_list("pk", "status"):
                ended[pk].status = status  # type: ignore[assignment]
            self.state.placed |= storage.placements(table__in=ended)

    def _tables_by_user(self) -> dict[int | None, str]:
        """A person's own seat, or else one that their phone plays for someone."""
        seats = [
            (seat, table.code)
            for table in self._online.values()
            if table.status in ("waiting", "playing")
            for seat in table.seats
            if not seat.left
        ]
        held = {seat.holder_id: code for seat, code in seats}
        return held | {seat.user_id: code for seat, code in seats}

    def _public(self, revision: int) -> shapes.NightView:
        state, night, last = self.state, self.night, self.state.last_round
        return shapes.NightView(
            **msgspec.structs.asdict(summary(night)),
            revision=revision,
            paused=night.paused,
            announcement=night.announcement or None,
            plan=plan_of(night),
            autopilot=describe(state),
            next_at=night.next_at,
            present=sum(attendee.status == "present" for attendee in state.attendees),
            signed_up=sum(each.status == "in" for each in self.sign_ups.values()),
            waiting=sum(each.status == "waiting" for each in self.sign_ups.values()),
            round=describe_round(last, state.tables_of(last)) if last else None,
            tables=[self.table(table, self._online.get(table.code)) for table in self._current],
            standings=standings(state, self._accounts),
            ranked=len(state.standings),
        )


def accounts(night: Night) -> defaultdict[int, Account]:
    """By `player`."""
    found: defaultdict[int, Account] = defaultdict(Account)
    for player, user_id, erased_at, avatar, is_staff in _accounts(night.pk):
        found[player] = Account(None if erased_at else user_id, avatar, is_staff)
    return found


@compiled
def _accounts(night_id: int) -> QuerySet[Any, tuple[Any, ...]]:
    columns = ("pk", "user_id", "user__erased_at", "user__avatar", "user__is_staff")
    return models.Attendee.objects.filter(night=night_id).values_list(*columns)


def _read_online(tables: list[Table]) -> dict[str, TableState]:
    codes = [table.table_id for table in tables if table.table_id]
    stored = selectors.stored(codes) if codes else {}
    return {code: decode_shell(encoded) for code, encoded in stored.items()}


def _real_seat(table: Table, attendee: Attendee) -> Seat:
    gone = table.owes_result and attendee.status not in STAYING
    return Seat(attendee.name, attendee.user_id, left=gone)


def live_tables(codes: Iterable[str]) -> dict[str, bytes]:
    """Those that are still in play, each as an encoded `LiveTable`."""
    tables = sorted((t for t in get_tables(codes) if t.status == "playing"), key=lambda t: t.code)
    shown = [
        shapes.LiveTable(t.code, t.to_act, t.options, t.game.view(t.play), t.slug) for t in tables
    ]
    return {table.code: _encode(table) for table in shown}


def as_list(encoded: Iterable[bytes]) -> bytes:
    return b"[%s]" % b",".join(encoded)


def message(night: bytes, live: bytes) -> str:
    """A `NightMessage`, from its encoded parts."""
    return (b'{"type":"night","night":%s,"live":%s}' % (night, live)).decode()


def summary(night: Night) -> shapes.NightSummary:
    return shapes.NightSummary(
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


def my_night(night: Any) -> shapes.MyNight:
    """From a row of `selectors.with_own_part`."""
    return shapes.MyNight(
        **msgspec.structs.asdict(summary(night)),
        sign_up=_sign_up(night, night.position) if night.own_row else None,
        attendance=night.attendance,
        moved_from=night.moved_from,
    )


def _sign_up(row: Any, position: int) -> shapes.NightSignUp:
    if row.has_place:
        return shapes.NightSignUp("in", None, row.moved_up_at is not None)
    return shapes.NightSignUp("waiting", position, False)


def describe_round(round: Round, tables: list[Table]) -> shapes.NightRound:
    playing = any(table.status in ("waiting", "playing") for table in tables)
    return shapes.NightRound(
        number=round.number,
        status="draft" if round.started_at is None else "playing" if playing else "finished",
        game=round.game or REAL,
        game_name=game_name(round.game) or round.real_game,
        options=registry.complete_options(round.game, round.options),
        turn_seconds=round.turn_seconds,
        table_size=round.table_size,
        finalists=round.finalists,
        started_at=round.started_at,
        tables=[table.code for table in tables if table.code],
        real_game=round.real_game or None,
        weight=round.weight,
    )


def standings(state: NightState, accounts: dict[int, Account]) -> list[shapes.NightStanding]:
    attendees, adjustments = state.by_player(), defaultdict(list)
    for each in state.adjustments:
        shown = shapes.NightAdjustment(each.points, each.reason, each.at, each.pk)
        adjustments[each.attendee_id].append(shown)
    return [
        shapes.NightStanding(
            player=tally.player,
            name=attendees[tally.player].name,
            points=tally.points,
            rank=tally.rank,
            wins=tally.wins,
            played=tally.played,
            opposition=round(tally.opposition, 2),
            final_place=tally.final_place,
            status=attendees[tally.player].status,
            adjustments=adjustments[tally.player],
            **accounts[tally.player]._asdict(),
        )
        for tally in state.standings
    ]
