"""Where released modules and names live now. Their old paths keep importing through this table.

An old module is the very same object as its new one, so state and patches are shared.
"""

import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

MODULES = {
    "config.http": "config.serving.thread_pool",
    "config.metrics": "config.serving.metrics",
    "config.probes": "config.serving.probes",
    "config.roll": "config.serving.processes",
    "config.server": "config.serving.server",
    "config.startup": "config.serving.startup",
    "config.static_files": "config.serving.static_files",
    "config.websocket": "config.serving.websocket",
    "games.accounts.admin_forms": "games.accounts.admin.forms",
    "games.accounts.admin_pages": "games.accounts.admin.pages",
    "games.accounts.authentication": "games.accounts.access.authentication",
    "games.accounts.devices": "games.accounts.access.devices",
    "games.accounts.links": "games.accounts.access.links",
    "games.accounts.owner": "games.accounts.access.owner",
    "games.accounts.roles": "games.accounts.access.roles",
    "games.accounts.user_agents": "games.accounts.access.user_agents",
    "games.history.background": "games.history.stats.worker",
    "games.history.careers": "games.history.stats.careers",
    "games.history.exports": "games.history.wire.exports",
    "games.history.leaderboards": "games.history.stats.leaderboards",
    "games.history.ledger": "games.history.stats.ledger",
    "games.history.people": "games.history.receivers",
    "games.history.profiles": "games.history.stats.profiles",
    "games.history.ratings": "games.history.stats.ratings",
    "games.history.seasons": "games.history.stats.seasons",
    "games.history.serializers": "games.history.wire.serializers",
    "games.history.shapes": "games.history.wire.snapshots",
    "games.history.spreadsheet": "games.store.spreadsheet",
    "games.nights.attendance": "games.nights.running.attendance",
    "games.nights.documents": "games.nights.wire.snapshots",
    "games.nights.drafts": "games.nights.running.lineup",
    "games.nights.exports": "games.nights.wire.exports",
    "games.nights.locking": "games.nights.running.locking",
    "games.nights.log": "games.nights.running.audit",
    "games.nights.results": "games.nights.running.results",
    "games.nights.rounds": "games.nights.running.rounds",
    "games.nights.scoring": "games.nights.planning.scoring",
    "games.nights.seating": "games.nights.planning.pairing",
    "games.nights.serializers": "games.nights.wire.serializers",
    "games.nights.table_sizes": "games.nights.planning.table_sizes",
    "games.tables.cache": "games.tables.commit.cache",
    "games.tables.catalogue": "games.tables.wire.catalogue",
    "games.tables.draft": "games.tables.decide.draft",
    "games.tables.events": "games.tables.decide.events",
    "games.tables.live.background": "games.realtime.background",
    "games.tables.live.bus": "games.realtime.bus",
    "games.tables.live.feeds": "games.realtime.feeds",
    "games.tables.live.identity": "games.realtime.identity",
    "games.tables.live.routing": "games.tables.routing",
    "games.tables.live.runtime": "games.realtime.runtime",
    "games.tables.live.sockets": "games.realtime.sockets",
    "games.tables.messages": "games.tables.wire.messages",
    "games.tables.people": "games.tables.receivers",
    "games.tables.presence": "games.tables.live.presence",
    "games.tables.records": "games.tables.commit.records",
    "games.tables.schema": "games.tables.wire.schema",
    "games.tables.seating": "games.tables.decide.seating",
    "games.tables.serializers": "games.tables.wire.serializers",
    "games.tables.snapshots": "games.tables.wire.snapshots",
    "games.tables.staff": "games.tables.interventions",
    "games.tables.state": "games.tables.decide.state",
    "games.tables.storage": "games.tables.commit.changes",
    "games.tables.talk": "games.tables.live.talk",
    "games.tables.turns": "games.tables.decide.turns",
    "games.tables.writer": "games.tables.commit.writer",
    "games.tables.writes": "games.tables.commit.sql",
}

# For each module, by its path of today: the names that have left it or were renamed.
NAMES = {
    "games.accounts.roster.encodings": {
        name: f"games.accounts.roster.retired:{name}"
        for name in ("ACCENTS", "ALPHABETIC", "MARKS", "PUNCTUATION", "SAMPLE_BYTES")
    },
    "games.engine": {"Step": "games.engine.game:Transition"},
    "games.engine.bots": {"observe": "games.engine.play:observe"},
    "games.engine.game": {"Step": "games.engine.game:Transition"},
    "games.nights.pages": {"tv": "games.nights.tv:tv"},
    "games.nights.wire.snapshots": {"Rendering": "games.nights.wire.snapshots:NightRendering"},
    "games.realtime.runtime": {
        "LOBBY": "games.tables.live.delivery:LOBBY",
        "night_topic": "games.nights.running.locking:night_topic",
        "tell": "games.tables.live.delivery:tell",
    },
    "games.tables.commit.changes": {
        "carry_out": "games.tables.commit.batch:carry_out",
        "drop_broken_connection": "games.web.database:drop_broken_connection",
    },
    "games.tables.routing": {"ANYTHING_ELSE": "games.realtime.routing:ANYTHING_ELSE"},
    "games.tables.scheduler": {"SWEEP_SECONDS": "games.accounts.expiry:SWEEP_SECONDS"},
    "games.tables.wire.messages": {
        "NO_SUCH_TABLE": "games.realtime.messages:NOT_FOUND",
        "OVER_LIMIT": "games.realtime.messages:OVER_LIMIT",
        "SIGNED_OUT": "games.realtime.messages:SIGNED_OUT",
        "UNAVAILABLE": "games.realtime.messages:UNAVAILABLE",
        "text": "games.realtime.messages:as_text",
    },
    "games.tables.wire.snapshots": {"Rendering": "games.tables.wire.snapshots:TableRendering"},
}


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name in MODULES:
            return ModuleSpec(name, _Alias())
        if name in NAMES and (spec := PathFinder.find_spec(name, path)):
            spec.loader = _WithOldNames(spec.loader)
            return spec
        return None


class _Alias(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # An import hands out whatever it finds in `sys.modules` afterwards.
        sys.modules[module.__name__] = import_module(MODULES[module.__name__])


class _WithOldNames(Loader):
    def __init__(self, loader: Any) -> None:
        self.loader = loader

    def exec_module(self, module: ModuleType) -> None:
        old_names = NAMES[module.__name__]

        def find(name: str) -> Any:
            if name not in old_names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return pkgutil.resolve_name(old_names[name])

        assert module.__spec__ is not None
        module.__spec__.loader = module.__loader__ = self.loader
        vars(module)["__getattr__"] = find
        self.loader.exec_module(module)


def install() -> None:
    sys.meta_path.insert(0, _Finder())
