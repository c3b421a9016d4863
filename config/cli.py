"""The `gamenight` command, which `manage.py` also is."""

import os
from importlib import import_module

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def load_settings() -> None:
    """Django would bury a wrong setting in a traceback, or say that it knows no such command."""
    try:
        import_module(os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings"))
    except ImproperlyConfigured as error:
        raise SystemExit(str(error)) from None


def main() -> None:
    load_settings()
    execute_from_command_line()
