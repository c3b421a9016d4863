"""What hosts do with rounds and their matches.

`by` is None for the autopilot. A function that takes a `night` needs it locked by the caller.
"""

from typing import Any, Literal

from django.utils import timezone
from django.utils.translation import gettext as _

from games.accounts.models import User
from games.engine import codec
from games.history import services as history
from games.nights import selectors, signals
from games.nights.models import Night, Round, RoundTable
from games.nights.planning.sharing import Luck
from games.nights.running import audit, chores, lineup, sign_ups
from games.nights.running.locking import hosting
from games.tables import interventions
from games.tables import services as tables
from games.tables.decide.draft import Draft
from games.web import codes, problems
from games.web.problems import Problem

TURN_SECONDS = 60
MOST_ROUNDS = 100

# What a new round does about matches that are still being played.
Unfinished = Literal["refuse", "call_time", "play_on"]


def create_round(
    *,
    code: str,
    by: User | None,
    game: str,
    options: dict[str, Any] | None = None,
    start: bool = True,
    turn_seconds: int | None = TURN_SECONDS,
    table_size: int | None = None,
    finalists: int | None = None,
    unfinished: Unfinished = "refuse",
    number: int | None = None,
) -> Round:
    """Seats everyone who is here, in place of any draft. `number` is what the caller expects."""
    with hosting(code, by) as night:
        if number is not None and number != night.rounds.count() + 1:
            raise Problem("stale_round", _("That round has been seated already. Look again."))
        return seat_round(
            night,
            by,
            game=game,
            options=options,
            start=start,
            turn_seconds=turn_seconds,
            table_size=table_size,
            finalists=finalists,
            unfinished=unfinished,
        )


def start_round(*, code: str, by: User | None, number: int) -> None:
    with hosting(code, by) as night:
        start_draft(night, _draft(night, number), by)


def move_player(
    *,
    code: str,
    by: User | None,
    number: int,
    player: int,
    table: int,
    swap_with: int | None = None,
) -> None:
    with hosting(code, by) as night:
        round = _draft(night, number)
        attendee = selectors.find_attendee(night, player)
        other = None if swap_with is None else selectors.find_attendee(night, swap_with)
        if (target := round.tables.filter(number=table).first()) is None:
            raise problems.invalid("table", _("This round has no table with that number."))
        source = round.tables.filter(placements__attendee=attendee).first()
        lineup.move(round, attendee, target, swap=other)
        audit.record(night, by, "moved", player=attendee, table=target)
        if other:
            audit.record(night, by, "moved", player=other, table=source)


def discard_round(*, code: str, by: User | None, number: int) -> None:
    with hosting(code, by) as night:
        discard(night, _draft(night, number), by)


def end_round(*, code: str, by: User | None, number: int) -> None:
    """Every match of it that is still being played ends, ranked as it stands."""
    with hosting(code, by) as night:
        call_time(night, by, only=selectors.find_round(night, number))


def void_match(*, code: str, by: User | None, table: str, reason: str = "") -> None:
    """A match in play is abandoned. Either way it earns no points and no rating."""
    with hosting(code, by, even_if_ended=True) as night:
        played = RoundTable.objects.filter(round__night=night).exclude(status="waiting")
        if (found := played.filter(table_id=codes.normalize(table) or "").first()) is None:
            raise problems.not_found(_("No match of this night was played at that table."))
        if found.status == "playing":
            interventions.close(code=found.code)
        assert found.match_id is not None
        history.void_match(match_id=found.match_id)
        audit.record(night, by, "voided", table=found, note=reason)


def seat_round(
    night: Night,
    by: User | None,
    *,
    game: str,
    options: dict[str, Any] | None = None,
    start: bool = True,
    turn_seconds: int | None = TURN_SECONDS,
    table_size: int | None = None,
    finalists: int | None = None,
    unfinished: Unfinished = "refuse",
) -> Round:
    rules = tables.find_game(game)
    chosen = codec.to_json_value(tables.parse_options(rules, options))
    if draft := selectors.draft_of(night):
        lineup.clear(draft, night=night)
        draft.delete()
    _make_way(night, by, unfinished)
    round = night.rounds.create(
        number=night.rounds.count() + 1,
        game=rules.slug,
        options=chosen,
        turn_seconds=turn_seconds,
        table_size=table_size,
        finalists=finalists,
    )
    if round.number > MOST_ROUNDS:
        detail = _("A night has at most %(count)d rounds.") % {"count": MOST_ROUNDS}
        raise Problem("too_many_rounds", detail)
    keywords: dict[str, Any] = {"number": round.number, "start": start, "by_id": by and by.pk}
    if unfinished == "call_time" and selectors.playing_tables(night).exists():
        # The seating depends on results that are still to come. A refusal then would be too late.
        _require_two(night.attendees.filter(status="present").count())
        lineup.require_seatable(round)
        chores.do(night, seat_people, **keywords)
    else:
        seat_people(night, **keywords)
    round.refresh_from_db()
    return round


def start_draft(night: Night, round: Round, by: User | None) -> None:
    _require_two(night.attendees.filter(placements__table__round=round).count())
    _start(night, round, by, selectors.luck(selectors.evening(night)))


def call_time(night: Night, by: User | None, *, only: Round | None = None) -> None:
    playing = [t for t in selectors.playing_tables(night) if only in (None, t.round)]
    chores.do_each(night, call_time_at, [{"code": table.code} for table in playing])
    for number in sorted({table.round.number for table in playing}):
        audit.record(night, by, "called_time", round=number)


def discard(night: Night, draft: Round, by: User | None) -> None:
    audit.record(night, by, "discarded", round=draft.number)
    lineup.clear(draft, night=night)
    draft.delete()


@chores.chore
def seat_people(night: Night, *, number: int, start: bool, by_id: int | None) -> None:
    round, by = selectors.find_round(night, number), selectors.host(by_id)
    evening = selectors.evening(night)
    if round.finalists and (contenders := lineup.contenders_in_play(evening, round.finalists)):
        detail = _("%(name)s is still playing and could be in the final. Wait, or end the round.")
        raise Problem("leaders_playing", detail % {"name": contenders[0].name})
    _require_two(len(lineup.available(evening)))
    luck = selectors.luck(evening)
    lineup.place_everyone(evening, round, luck)
    if start:
        _start(night, round, by, luck)
    else:
        lineup.open_tables(night, round)
        audit.record(night, by, "drafted", round=round.number)


@chores.chore
def start_table(night: Night, *, table_id: int, first_player: int) -> None:
    """Without those who have gone since the round began."""
    table = RoundTable.objects.select_related("round__night").get(pk=table_id)
    table.placements.exclude(attendee__status="present").delete()
    people = lineup.mirror(table)
    if not people:
        return
    its_row = RoundTable.objects.filter(pk=table.pk)
    its_row.update(status="playing")
    if night.paused:
        interventions.set_paused(code=table.code, paused=True)
    first_seat = next((seat for seat, each in enumerate(people) if each.pk == first_player), 0)
    its_row.update(match_id=interventions.start(code=table.code, first_seat=first_seat).match_id)
    if any(attendee.hearsay for attendee in people):
        tables.change(table.code, _unrate)


@chores.chore
def tell_of_start(night: Night, *, number: int, by_id: int | None) -> None:
    round = selectors.find_round(night, number)
    signals.round_started.send(None, night=night, round=round, by=selectors.host(by_id))


@chores.chore
def call_time_at(night: Night, *, code: str) -> None:
    interventions.call_time(code=code)


def _unrate(draft: Draft) -> None:
    draft.changed = draft.table.rated
    draft.set(rated=False)


def _make_way(night: Night, by: User | None, unfinished: Unfinished) -> None:
    if unfinished == "call_time":
        call_time(night, by)
    elif unfinished == "refuse" and selectors.playing_tables(night).exists():
        detail = _("A round is still being played. Wait for it, or end it on time.")
        raise Problem("round_in_progress", detail)


def _require_two(people: int) -> None:
    if people < 2:
        detail = _("A round needs at least two people who are here and not in a match.")
        raise Problem("not_enough_players", detail)


def _draft(night: Night, number: int) -> Round:
    round = selectors.find_round(night, number)
    if round.started_at:
        raise Problem("already_started", _("That round has already started."))
    return round


def _start(night: Night, round: Round, by: User | None, luck: Luck) -> None:
    first = lineup.first_players(round, luck)
    starts = [{"table_id": table, "first_player": player} for table, player in first.items()]
    chores.do_each(night, start_table, starts)
    round.started_at = timezone.now()
    round.save()
    audit.record(night, by, "started", round=round.number)
    if night.began_at is None:
        night.began_at = round.started_at
        sign_ups.begin(night, round.started_at)
        signals.began.send(None, night=night)
    chores.do(night, tell_of_start, number=round.number, by_id=by and by.pk)
