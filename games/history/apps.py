from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class HistoryConfig(AppConfig):
    name = "games.history"
    verbose_name = _("History")

    def ready(self) -> None:
        from games.accounts import signals as accounts
        from games.history import people, recording
        from games.tables import signals

        signals.match_started.connect(recording.match_started)
        signals.match_ended.connect(recording.match_ended)
        signals.committed.connect(recording.seats_renamed)
        accounts.renamed.connect(people.renamed)
        accounts.erasing.connect(people.erasing)
        accounts.exporting.connect(people.exporting)
        accounts.listing_participants.connect(people.listing_participants)
