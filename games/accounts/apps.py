from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class AccountsConfig(AppConfig):
    name = "games.accounts"

    def ready(self) -> None:
        from games.accounts import devices

        user_logged_in.connect(devices.remember_browser)
        user_logged_out.connect(devices.forget_browser)
