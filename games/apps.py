from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class GamesConfig(AppConfig):
    name = "games"

    def ready(self) -> None:
        # Importing an app's `receivers` is the one way in which it hooks into the others.
        autodiscover_modules("receivers")
