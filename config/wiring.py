"""Who must receive each signal. A lost receiver would fail silently, so it stops the start."""

import pkgutil
import weakref

from django.core.management import CommandError

# For each signal, the apps under `games` whose `receivers` must take it.
NEEDED = {
    "accounts.signals:erasing": ["tables", "history", "nights"],
    "accounts.signals:exporting": ["history", "nights"],
    "accounts.signals:listing_participants": ["tables", "history", "nights"],
    "accounts.signals:renamed": ["tables", "history", "nights"],
    "history.signals:voiding": ["nights"],
    "realtime.signals:healing": ["tables"],
    "realtime.signals:starting": ["tables"],
    "realtime.signals:stopping": ["tables"],
    "tables.signals:committed": ["tables", "history", "nights"],
    "tables.signals:finding_code": ["nights"],
    "tables.signals:match_ended": ["history", "nights"],
    "tables.signals:match_started": ["history"],
    "web.signals:filling_slot": ["nights"],
}


def require_receivers() -> None:
    for signal, apps in NEEDED.items():
        connected = _receiving_modules(f"games.{signal}")
        for app in apps:
            if f"games.{app}.receivers" not in connected:
                raise CommandError(f"games.{app}.receivers must receive games.{signal}.")


def _receiving_modules(signal: str) -> set[str]:
    held = [entry[1] for entry in pkgutil.resolve_name(signal).receivers]
    return {(each() if isinstance(each, weakref.ref) else each).__module__ for each in held}
