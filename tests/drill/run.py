"""Keeps tables and a night busy on two processes, and breaks one thing after another."""

import asyncio
import time
from contextlib import suppress
from random import Random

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
LONGEST_OUTAGE_SECONDS = 1.5


class Standstill(Exception):
    pass


def drill(cluster, postgres, *, moves, faults, tables, seed, report=lambda line: None):
    """Runs until both counts are reached and every match has ended. Gives the ledger."""
    ledger = Ledger()
    crowd = Crowd([server.url for server in cluster.servers], ledger, Random(seed))
    saboteur = Saboteur(cluster, postgres, crowd, Random(seed))
    host = cluster.servers[0].member("drill-host", is_helper=True)
    play = [hold_nights(crowd, host.token), *map(crowd.keep_a_table_busy, range(tables))]
    asyncio.run(_run(crowd, saboteur, play, moves=moves, faults=faults, report=report))
    if "Traceback" in cluster.log:
        ledger.complaints.append("A process logged a traceback.")
    return ledger


class Saboteur:
    def __init__(self, cluster, postgres, crowd, random):
        self.cluster, self.postgres, self.crowd, self.random = cluster, postgres, crowd, random

    def plan(self):
        """Every kind in each round, in a new order."""
        kinds = [self.kill_process, self.restart_redis, self.restart_postgres, self.cut_sockets]
        while True:
            yield from self.random.sample(kinds, len(kinds))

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
        await asyncio.sleep(self.random.uniform(0, LONGEST_OUTAGE_SECONDS))
        await asyncio.to_thread(start)


async def _run(crowd, saboteur, play, *, moves, faults, report):
    ledger, spacing = crowd.ledger, moves // (faults + 1)
    playing = asyncio.gather(*play)
    with suppress(Standstill):
        for number, fault in zip(range(1, faults + 1), saboteur.plan(), strict=False):
            # Play must be in full swing again, so that each fault finds moves on their way.
            await _play_until(ledger, playing, max(number * spacing, ledger.acknowledged + 30))
            report(f"Fault {number} after {ledger.acknowledged} moves: {fault.__name__}")
            await fault()
            ledger.faults[fault.__name__] += 1
        await _play_until(ledger, playing, max(moves, ledger.acknowledged + 30))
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
