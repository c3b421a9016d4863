from django.apps import AppConfig


class TablesConfig(AppConfig):
    name = "games.tables"

    def ready(self) -> None:
        from games.accounts import signals
        from games.tables import people

        signals.renamed.connect(people.follow_rename)
        signals.erasing.connect(people.erase)
        signals.listing_participants.connect(people.seated_now)
