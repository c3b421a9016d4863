from importlib import import_module

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class NightsConfig(AppConfig):
    name = "games.nights"
    verbose_name = _("Nights")

    def ready(self) -> None:
        from games.nights import selectors
        from games.tables import pages

        import_module("games.nights.receivers")
        pages.OTHER_CODES.append(selectors.path_for_code)
