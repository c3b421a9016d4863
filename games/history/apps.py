from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_save, pre_delete
from django.utils.translation import gettext_lazy as _


class HistoryConfig(AppConfig):
    name = "games.history"
    verbose_name = _("History")

    def ready(self) -> None:
        from games.history import people, recording
        from games.tables import signals

        signals.match_started.connect(recording.match_started)
        signals.match_ended.connect(recording.match_ended)
        signals.committed.connect(recording.seats_renamed)
        post_save.connect(people.user_saved, settings.AUTH_USER_MODEL)
        pre_delete.connect(people.user_deleted, settings.AUTH_USER_MODEL)
