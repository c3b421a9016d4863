"""Keeps tables and a night busy, and breaks one thing after another."""

import asyncio
import itertools
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from config.postgresql import IDLE_TRANSACTION_SECONDS
from tests.drill.clients import Crowd
from tests.drill.ledger import Ledger
from tests.drill.night import hold_nights

SETTINGS = {
    "GAMENIGHT_THROTTLE": "off",
    "GAMENIGHT_BOT_SECONDS": 0.01,
    "GAMENIGHT_HEARTBEAT_SECONDS": 1,
}
# With no move for this long the drill stops, and the checker names what is stuck.
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Pace:
    longest_outage: float
    # At least this many moves are acknowledged between two faults.
    moves_between: int
    # How often a round has each of the faults that restart no slow program.
    light_faults: int
    # One freeze in so many outlasts every timeout, so that the database ends its transactions.
    long_freeze_every: int


THOROUGH = Pace(longest_outage=1.5, moves_between=30, light_faults=1, long_freeze_every=5)
QUICK = Pace(longest_outage=0.15, moves_between=10, light_faults=6, long_freeze_every=100)


class Standstill(Exception):
    pass


def drill(
    cluster, postgres, *, moves, faults, tables, seed, pace=THOROUGH, report=lambda line: None
):
    """Runs until both counts are reached and every match has ended. Gives the ledger.

    `postgres` is None for one process on SQLite.
    """
    ledger = Ledger()
    crowd = Crowd([server.url for server in cluster.servers], ledger, Random(seed))
    saboteur = Saboteur(cluster, postgres, crowd, Random(seed), pace)
    host = cluster.servers[0].member("drill-host", is_helper=True)
    play = [hold_nights(crowd, host.token), *map(crowd.keep_a_table_busy, range(tables))]
    asyncio.run(_run(crowd, saboteur, play, moves=moves, faults=faults, report=report))
    if any("Traceback" in server.log for server in cluster.servers):
        ledger.complaints.append("A process logged a traceback.")
    return ledger


class Saboteur:
    def __init__(self, cluster, postgres, crowd, random, pace):
        self.cluster, self.postgres, self.crowd, self.random = cluster, postgres, crowd, random
        self.pace = pace
        self.freezes = itertools.count(1)

    def plan(self):
        """Every kind in each round, in a new order."""
        kinds, light = [self.kill_process], [self.cut_sockets, self.freeze_process]
        if self.postgres:
            kinds.append(self.restart_postgres)
            light.append(self.restart_redis)
        kinds += light * self.pace.light_faults
        while True:
            yield from self.random.sample(kinds, len(kinds))

    async def freeze_process(self):
        """As when its machine is paused: it keeps its connections, and whatever locks it has."""
        process = self.random.choice(self.cluster.servers).process
        is_long = next(self.freezes) % self.pace.long_freeze_every == 0
        process.send_signal(signal.SIGSTOP)
        try:
            await asyncio.sleep(IDLE_TRANSACTION_SECONDS + 1 if is_long else self._outage_seconds())
        finally:
            process.send_signal(signal.SIGCONT)

    async def kill_process(self):
        server = self.random.choice(self.cluster.servers)
        await self._outage(server.kill, server.start)

    async def restart_redis(self):
        await self._outage(self.cluster.redis.stop, self.cluster.redis.start)

    async def restart_postgres(self):
        """With no checkpoint, so that it comes back through crash recovery."""
        await self._outage(self.postgres.stop, self.postgres.start)

    async def cut_sockets(self):
        self.crowd.cut_sockets()

    async def _outage(self, stop, start):
        await asyncio.to_thread(stop)
        await asyncio.sleep(self._outage_seconds())
        await asyncio.to_thread(start)

    def _outage_seconds(self):
        return self.random.uniform(0, self.pace.longest_outage)


async def _run(crowd, saboteur, play, *, moves, faults, report):
    ledger, spacing = crowd.ledger, moves // (faults + 1)
    between = saboteur.pace.moves_between
    playing = asyncio.gather(*play)
    with suppress(Standstill):
        for number, fault in zip(range(1, faults + 1), saboteur.plan(), strict=False):
            # Play must be in full swing again, so that each fault finds moves on their way.
            await _play_until(ledger, playing, max(number * spacing, ledger.acknowledged + between))
            report(f"Fault {number} after {ledger.acknowledged} moves: {fault.__name__}")
            await fault()
            ledger.faults[fault.__name__] += 1
        await _play_until(ledger, playing, max(moves, ledger.acknowledged + between))
        crowd.closing_time = True
        await _play_until(ledger, playing, float("inf"))
    if not playing.done():
        ledger.complaints.append(f"No move was acknowledged for {PATIENCE_SECONDS} s.")
        playing.cancel()
    with suppress(asyncio.CancelledError):
        await playing
    await crowd.http.aclose()


async def _play_until(ledger, playing, count):
    known, since = ledger.acknowledged, time.monotonic()
    while ledger.acknowledged < count and not playing.done():
        await asyncio.sleep(0.02)
        if ledger.acknowledged > known:
            known, since = ledger.acknowledged, time.monotonic()
        elif time.monotonic() - since > PATIENCE_SECONDS:
            raise Standstill
