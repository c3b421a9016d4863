from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from games.engine import registry
from not_another_zombie.game import GAME


class NotAnotherZombieConfig(AppConfig):
    name = "not_another_zombie"
    verbose_name = _("Not Another Zombie Game")

    def ready(self) -> None:
        from not_another_zombie.selectors import store_box

        registry.register(GAME, equipment=store_box)
