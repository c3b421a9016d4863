from django.apps import AppConfig

from games.engine import registry
from tests.third_game.game import GAME


class ThirdGameConfig(AppConfig):
    name = "tests.third_game"

    def ready(self):
        registry.register(GAME)
