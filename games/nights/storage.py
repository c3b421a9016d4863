"""Reads a night's rows into a `NightState`, and writes back what a decision changed in it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from msgspec.structs import asdict, astuple

from games.history.models import Match
from games.nights import models
from games.nights.decide import state
from games.nights.decide.draft import AuditEntry, Draft
from games.nights.decide.state import NightState, Row
from games.web.database.compiling import compiled

R = TypeVar("R", bound=Row)
# Each row as it was read, by its kind and `pk`.
Before = dict[type[Row], dict[int, tuple[Any, ...]]]

# A row refers only to those of the kinds before its own.
MODELS: dict[type[Row], Any] = {
    state.Attendee: models.Attendee,
    state.SignUp: models.SignUp,
    state.Adjustment: models.Adjustment,
    state.Round: models.Round,
    state.Table: models.RoundTable,
    state.Placement: models.Placement,
    AuditEntry: models.AuditEntry,
}
PATHS_TO_NIGHT = {state.Adjustment: "attendee__night", state.Placement: "table__night"}


def read(night: models.Night) -> NightState:
    """Seven queries whatever the night's size, and five while people check in."""
    # A reader holds no lock, so the order matters: a table that reads as finished has its scores.
    tables = _all(state.Table, night)
    placed = _by_table(_all(state.Placement, night) if tables else [])
    rounds = _rounds(night)
    return NightState(
        night=_own_row(night),
        attendees=_all(state.Attendee, night),
        sign_ups=_all(state.SignUp, night),
        adjustments=_all(state.Adjustment, night),
        rounds=rounds,
        tables=[table for table in tables if table.round_id is None or table.round_id in rounds],
        placed=placed,
        voided=_voided(night) if tables else set(),
    )


def read_tables(night: models.Night, chosen: Sequence[int | str]) -> NightState:
    """Only these tables and their people, for a step that looks at nothing else."""
    pks = [pk for pk in chosen if isinstance(pk, int)]
    return NightState(
        night=_own_row(night),
        attendees=select(state.Attendee, placements__table__in=pks),
        sign_ups=[],
        adjustments=[],
        rounds=_rounds(night),
        tables=select(state.Table, pk__in=pks),
        placed=placements(table__in=pks),
        voided=set(),
    )


def select(kind: type[R], **where: Any) -> list[R]:
    return [kind(*values) for values in _columns(kind).filter(**where)]


def placements(**where: Any) -> defaultdict[int, list[state.Placement]]:
    return _by_table(select(state.Placement, **where))


def remember(draft: Draft) -> Before:
    return {kind: {row.pk: astuple(row) for row in rows} for kind, rows in _rows(draft).items()}


def write(night: models.Night, before: Before, draft: Draft) -> dict[int, int] | None:
    """Gives the `pk` that each new row got, by its negative one. None if nothing changed."""
    rows = _rows(draft)
    changes = {k: v for k, v in asdict(draft.night).items() if getattr(night, k) != v}
    for name, value in changes.items():
        setattr(night, name, value)
    night.save(update_fields=list(changes))
    changed = bool(changes)
    # Rows go before others take their place, and leave a parent before it goes.
    for kind in reversed(MODELS):
        changed |= _write_old(kind, before[kind], rows[kind])
    stored: dict[int, int] = {}
    for kind in MODELS:
        stored |= _write_new(kind, night, [row for row in rows[kind] if row.pk < 0], stored)
    return stored if changed or stored else None


def _all(kind: type[R], night: models.Night) -> list[R]:
    return [kind(*values) for values in _reader(kind)(night.pk)]


@cache
def _reader(kind: type[Row]) -> Callable[[int], list[Any]]:
    path = PATHS_TO_NIGHT.get(kind, "night")
    return compiled(lambda night_id: _columns(kind).filter(**{path: night_id}))


def _columns(kind: type[Row]) -> Any:
    return MODELS[kind].objects.order_by("pk").values_list(*kind.__struct_fields__)


def _by_table(rows: list[state.Placement]) -> defaultdict[int, list[state.Placement]]:
    placed = defaultdict(list)
    for placement in rows:
        placed[placement.table_id].append(placement)
    return placed


def _own_row(night: models.Night) -> state.Night:
    return state.Night(*(getattr(night, name) for name in state.Night.__struct_fields__))


def _voided(night: models.Night) -> set[UUID]:
    return set(Match.objects.filter(night=night.code, voided=True).values_list("uuid", flat=True))


def _rounds(night: models.Night) -> dict[int, state.Round]:
    return {round.pk: round for round in _all(state.Round, night)}


def _rows(draft: Draft) -> dict[type[Row], Iterable[Row]]:
    return {
        state.Attendee: draft.attendees,
        state.SignUp: draft.sign_ups,
        state.Adjustment: draft.adjustments,
        state.Round: draft.rounds.values(),
        state.Table: draft.tables,
        state.Placement: [each for placed in draft.placed.values() for each in placed],
        AuditEntry: draft.entries,
    }


def _write_old(kind: type[Row], before: dict[int, tuple[Any, ...]], rows: Iterable[Row]) -> bool:
    """Only the columns that changed, since the end of a match writes others without the lock."""
    kept = {row.pk: astuple(row) for row in rows if row.pk > 0}
    if gone := before.keys() - kept.keys():
        MODELS[kind].objects.filter(pk__in=gone).delete()
    alike = defaultdict(list)
    for pk, values in kept.items():
        if values != before[pk]:
            columns = zip(kind.__struct_fields__, values, before[pk], strict=True)
            alike[tuple((name, new) for name, new, old in columns if new != old)].append(pk)
    for changes, pks in alike.items():
        MODELS[kind].objects.filter(pk__in=pks).update(**dict(changes))
    return bool(gone or alike)


def _write_new(
    kind: type[Row], night: models.Night, rows: list[Row], stored: dict[int, int]
) -> dict[int, int]:
    model, made = MODELS[kind], []
    for row in rows:
        values = {k: stored.get(v, v) if k.endswith("_id") else v for k, v in asdict(row).items()}
        made.append(model(**values | {"pk": None}))
        made[-1].night_id = night.pk
    model.objects.bulk_create(made)
    new = {row.pk: instance.pk for row, instance in zip(rows, made, strict=True)}
    for row in rows:
        row.pk = new[row.pk]
    return new
