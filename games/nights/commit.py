"""The one way in which a night changes."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from games.accounts.access import roles
from games.accounts.models import User
from games.history import services as history
from games.nights import signals, storage
from games.nights.decide import effects, steps, timing
from games.nights.decide.draft import TABLES_AT_ONCE, Actor, Draft
from games.nights.decide.state import Row
from games.nights.models import Night
from games.nights.play import online, real
from games.nights.topics import tell_followers
from games.web.database.compiling import compiled
from games.work import tasks
from games.work.models import Task

logger = logging.getLogger(__name__)
T = TypeVar("T")

FIRST_RETRY = timedelta(seconds=1)


def commit(code: str, by: User | None, decide: Callable[..., T], /, **arguments: Any) -> T:
    """Carries out one decision of `decide/`, and returns what that returns.

    It checks nobody's role. `by` is None for the autopilot and for other apps.
    """
    with transaction.atomic():
        # 1. Lock the night and read it: all of it, unless the decision names its `tables`.
        night = lock_night(code)
        tables = arguments.get("tables")
        state = storage.read_tables(night, tables) if tables else storage.read(night)
        actor = Actor(by.pk, by.can_host, roles.rank(by) >= roles.STAFF) if by else None
        draft = Draft(**vars(state), now=timezone.now(), by=actor)
        before = storage.remember(draft)

        # 2. Decide: edit the draft and ask for effects, or raise a problem.
        answer = decide(draft, **arguments)
        timing.follow(draft.night, draft.now)

        # 3. Change tables and history. They come first, as they do when a move ends a match.
        _apply_effects(draft)

        # 4. Store what has changed, with the lines of the log.
        stored = storage.write(night, before, draft)
        # Leagues remember an ended night by this column, which a match's end does not raise.
        if stored is not None or (draft.effects and night.ended_at):
            night.revision += 1
            touch(code)

        # 5. Announce it to the other apps, inside this transaction.
        for signal, given in draft.announcements:
            _announce(night, by, signal, given)

        # 6. Take the steps that follow: those of a small act now, and a large one's as tasks.
        following: list[dict[str, Any]] = [
            {"night": code, "step": step, "by_id": by and by.pk}
            | _with_stored_pks(given, stored or {})
            for step, given in draft.steps
            # Only an app beside ours listens for that, and a host would wait for the step.
            if step != "announce_round" or signals.round_started.has_listeners()
        ]
        size = sum(len(step.get("tables", ())) for step in following)
        if size > TABLES_AT_ONCE or (following and has_steps_to_take(code)):
            tasks.enqueue_all(tasks.build(take_step, step, key=_key(code)) for step in following)
            # So that the act's answer shows them done. After a crash, the runner takes the rest.
            transaction.on_commit(partial(tasks.run_due, _key(code)), robust=True)
        else:
            for step in following:
                take_step(**step)
    return answer


def lock_night(code: str) -> Night:
    """Acts on one night take turns. The lock lasts until the caller's transaction ends."""
    for night in _locked(code):
        return night
    raise Night.DoesNotExist


@compiled
def _locked(code: str) -> QuerySet[Night]:
    return Night.objects.select_for_update(no_key=True).filter(code=code)


def touch(code: str) -> None:
    """Raises the night's revision, so that everyone who follows it reads it again."""
    Night.objects.filter(code=code).update(revision=F("revision") + 1)
    tell_followers(code)


def has_steps_to_take(code: str) -> bool:
    """Steps that failed are not among them."""
    return Task.objects.filter(key=_key(code)).pending().exists()


@tasks.register("nights.step", gettext_lazy("A step of a night"))
def take_step(*, night: str, step: str, by_id: int | None, **arguments: Any) -> None:
    """What fails steps out of the night's line to be retried, so that it holds nothing up."""
    given: dict[str, Any] = {"night": night, "step": step, "by_id": by_id, **arguments}
    tables = arguments.get("tables", [])
    try:
        retry_step(**given)
    except Exception:
        if len(tables) > 1:
            for table in tables:
                take_step(night=night, step=step, by_id=by_id, tables=[table])
            return
        # If the database is away this fails too, and the step keeps its place in the line.
        commit(night, None, steps.note_failure, tables=tables)
        logger.exception("The step %s of the night %s failed, and will be retried.", step, night)
        tasks.enqueue(retry_step, given, due_at=timezone.now() + FIRST_RETRY)


@tasks.register("nights.retry_step", gettext_lazy("A step of a night"))
def retry_step(*, night: str, step: str, by_id: int | None, **arguments: Any) -> None:
    by = User.objects.filter(pk=by_id).first() if by_id else None
    commit(night, by, steps.STEPS[step], **arguments)
    # Sockets keep quiet until the last step, which may itself change nothing.
    tell_followers(night)


def _apply_effects(draft: Draft) -> None:
    online.lock_tables(draft.effects)
    for effect in draft.effects:
        if isinstance(effect, effects.VoidMatch):
            history.void_match(match_id=effect.match_id)
        elif isinstance(effect, effects.RecordRealResult):
            real.record(draft, effect.table)
        else:
            online.apply(draft.night, effect)


def _announce(night: Night, by: User | None, name: str, given: dict[str, Any]) -> None:
    """Receivers get models where a decision names a row or a user's id."""
    if not (signal := getattr(signals, name)).has_listeners():
        return
    for key, row in given.items():
        if isinstance(row, Row):
            given[key] = storage.MODELS[type(row)].objects.get(pk=row.pk)
    if "user_id" in given:
        given["user"] = User.objects.get(pk=given.pop("user_id"))
    signal.send(None, night=night, by=by, **given)


def _with_stored_pks(given: dict[str, Any], stored: dict[int, int]) -> dict[str, Any]:
    """A step may name rows that had no `pk` when it was asked for."""
    if "round" in given:
        given["round"] = stored.get(given["round"], given["round"])
    if "tables" in given:
        given["tables"] = [stored.get(table, table) for table in given["tables"]]
    return given


def _key(code: str) -> str:
    return f"night:{code}"
