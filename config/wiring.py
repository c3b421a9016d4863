"""Who must receive each signal. A lost receiver would fail silently, so it stops the start."""

import pkgutil
import weakref

from django.core.management import CommandError

# For each signal, the apps whose `receivers` must take it.
NEEDED: dict[str, list[str]] = {
    "accounts.signals:barred": ["nights", "realtime", "tables"],
    "accounts.signals:counting_belongings": ["history", "nights", "tables"],
    "accounts.signals:erasing": ["history", "nights", "notices", "office", "retries", "tables"],
    "accounts.signals:exporting": ["history", "nights", "notices", "office", "retries", "tables"],
    "accounts.signals:finding_shared_play": ["history", "tables"],
    "accounts.signals:listing_participants": ["history", "nights", "tables"],
    "accounts.signals:locking": ["nights"],
    "accounts.signals:merging": [
        "history",
        "nights",
        "notices",
        "office",
        "realtime",
        "retries",
        "tables",
    ],
    "accounts.signals:renamed": ["history", "nights", "tables"],
    "accounts.signals:tidying": ["tables"],
    "accounts.signals:waiting_changed": [],
    "history.signals:voiding": ["nights"],
    "nights.signals:arrived": [],
    "nights.signals:began": ["notices"],
    "nights.signals:cancelled": ["notices"],
    "nights.signals:changed": ["notices"],
    "nights.signals:ended": ["notices", "series"],
    "nights.signals:pause_changed": [],
    "nights.signals:place_freed": ["notices"],
    "nights.signals:reopened": ["notices"],
    "nights.signals:round_started": [],
    "nights.signals:scheduled": ["notices"],
    "realtime.signals:healing": ["tables"],
    "realtime.signals:starting": ["history", "notices", "tables"],
    "realtime.signals:stopping": ["config", "tables"],
    "store.signals:finding_push_key": ["notices"],
    "tables.signals:committed": ["config", "history", "nights", "tables"],
    "tables.signals:finding_code": ["nights", "series"],
    "tables.signals:match_ended": ["history", "nights", "notices"],
    "tables.signals:match_started": ["history"],
    "tables.signals:reseated": ["nights"],
    "tables.signals:stored": ["notices"],
    "web.signals:filling_slot": [
        "config",
        "homescreen",
        "nights",
        "notices",
        "series",
        "zombie_dice",
    ],
}


def require_receivers() -> None:
    for signal, apps in NEEDED.items():
        for app in set(apps) - receiving_apps(signal):
            raise CommandError(f"The module {app}.receivers must receive games.{signal}.")


def receiving_apps(signal: str) -> set[str]:
    held = [entry[1] for entry in pkgutil.resolve_name(f"games.{signal}").receivers]
    modules = [(each() if isinstance(each, weakref.ref) else each).__module__ for each in held]
    return {
        name.removeprefix("games.").partition(".")[0] for name in modules if "receivers" in name
    }
