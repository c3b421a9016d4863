"""Turns the environment into the settings that need more than a line."""

import os
import secrets
from pathlib import Path
from typing import Any

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock

env = environ.Env()


def data_dir(source_dir: Path) -> Path:
    """A checkout keeps its data beside it; an installed package must not, since it is replaced."""
    in_checkout = (source_dir / "manage.py").exists()
    default = source_dir / "data" if in_checkout else platformdirs.user_data_path("gamenight")
    path = Path(env.str("GAMENIGHT_DATA_DIR", "") or default).expanduser().resolve()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot make the data folder {path}: {error.strerror}. Set GAMENIGHT_DATA_DIR."
        ) from error
    return path


def secret_key(directory: Path) -> str:
    if given := env.str("GAMENIGHT_SECRET_KEY", ""):
        return given
    path = directory / "secret_key"
    with FileLock(directory / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            with open(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600), "w") as file:
                file.write(secrets.token_urlsafe(50))
        return path.read_text().strip()


def database(directory: Path, *, connections: int) -> dict[str, Any]:
    if url := env.str("DATABASE_URL", ""):
        config = env.db_url_config(url)
    else:
        config = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(directory / "db.sqlite3")}
    if config.get("ENGINE") == "django.db.backends.sqlite3":
        defaults: dict[str, Any] = {
            # A deferred transaction that reads and then writes fails instead of waiting.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
        }
    elif config.get("ENGINE") == "django.db.backends.postgresql":
        defaults = {"pool": {"min_size": 2, "max_size": connections, "timeout": 5}}
        config["CONN_HEALTH_CHECKS"] = True
    else:
        raise ImproperlyConfigured("DATABASE_URL must begin with postgres:// or sqlite://.")
    config["OPTIONS"] = defaults | config.get("OPTIONS", {})
    return config
