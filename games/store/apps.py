from django.apps import AppConfig
from django.utils.translation import gettext_lazy


class StoreConfig(AppConfig):
    name = "games.store"
    verbose_name = gettext_lazy("Store")
