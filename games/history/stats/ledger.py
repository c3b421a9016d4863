"""Turns finished matches into careers and ratings, a bounded batch at a time.

Each game's matches are numbered as they are counted, and rated in that order. A void or a changed
season moves `rated_through` back, and the same batches then rate what follows again. All progress
is in the database, so any process can carry on after a crash. Moves never take a ledger's lock.
"""

import time
from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from games.history import sql
from games.history.models import Ledger, Match
from games.history.stats import careers, ratings, rivals
from games.web.database import wal

BATCH = 50
# SQLite has one writer at a time, and a move that waits for it asks again every 0.1 s at most.
PAUSE_SECONDS = 0.12

_uncounted = Match.objects.filter(status=Match.Status.FINISHED, number__isnull=True)


def lock(game: str) -> Ledger:
    """Locks the game's statistics until the caller's transaction ends."""
    return Ledger.objects.select_for_update().get_or_create(game=game)[0]


def lock_all(games: Iterable[str]) -> list[Ledger]:
    return [lock(game) for game in sorted(set(games))]


def games_behind() -> set[str]:
    unrated = Ledger.objects.filter(rated_through__lt=F("counted_through")).values_list("game")
    return {game for (game,) in _uncounted.values_list("game").union(unrated)}


def backlog() -> int:
    """How many matches wait to be counted or rated; exact only up to one batch."""
    if not games_behind():
        return 0
    unrated = sum(each.counted_through - each.rated_through for each in Ledger.objects.all())
    return unrated + _uncounted[: BATCH + 1].count()


def advance() -> bool:
    """Does one batch for each game that needs it, and says whether all is now up to date."""
    behind = games_behind()
    for game in behind:
        _advance(game)
    return not behind or not games_behind()


def finish() -> None:
    """For commands. No server need be running, so it makes the checkpoints too."""
    while not advance():
        wal.checkpoint_if_large()


def work_off() -> None:
    """The periodic job. It leaves a part of a batch for its next run, since any batch costs
    some fifty statements.
    """
    while not advance() and backlog() >= BATCH:
        time.sleep(PAUSE_SECONDS)


def rewind(ledger: Ledger, *, before: int) -> None:
    """Has this match number and all later ones rated again."""
    ledger.rated_through = min(ledger.rated_through, before - 1)
    ledger.save()


def _advance(game: str) -> None:
    waiting = _uncounted.filter(game=game).order_by("ended_at", "pk")
    # Reading the logs is the slow part, and needs no lock.
    tallies = careers.tallies(game, list(waiting.values_list("pk", flat=True)[:BATCH]))
    with transaction.atomic():
        ledger = lock(game)
        rows = list(waiting.filter(pk__in=tallies).values_list("pk", "voided", "ended_at"))
        numbered = enumerate(rows, ledger.counted_through + 1)
        sql.number_matches([(pk, number, tallies[pk]) for number, (pk, *_) in numbered])
        ledger.counted_through += len(rows)
        ends = {pk: ended_at for pk, voided, ended_at in rows if not voided}
        # Read under the lock, since a merge or a correction may have changed them.
        players = careers.players_of(ends)
        careers.add(game, players, tallies)
        rivals.add(game, [(ends[pk], seated) for pk, seated in players.items()])
        through = min(ledger.rated_through + BATCH, ledger.counted_through)
        if through > ledger.rated_through:
            ratings.rate_range(game, after=ledger.rated_through, through=through)
            ledger.rated_through = through
        ledger.save()
