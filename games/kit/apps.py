from django.apps import AppConfig
from django.conf import settings

from games.engine import registry
from games.kit import packages

# A package with one of these is a Django app, which may have been listed for another purpose.
APP_MODULES = ("apps", "management", "migrations", "models", "receivers", "urls")


class KitConfig(AppConfig):
    """It comes after the games' own apps, and registers each game that they have not."""

    name = "games.kit"

    def ready(self) -> None:
        for package in settings.GAME_APPS:
            try:
                _register(package)
            except Exception as error:
                raise SystemExit(
                    f"Cannot load the game {package}: {error} "
                    "Mend it, or take it out of GAMENIGHT_EXTRA_GAMES."
                ) from None


def _register(package: str) -> None:
    if packages.registered_by(package):
        return
    if game := packages.declared_in(package):
        registry.register(game)
    elif not any(packages.has_module(package, name) for name in APP_MODULES):
        raise LookupError("It has no module `game` with a `GAME` in it.")
