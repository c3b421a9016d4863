"""The check of whatever a player can put on a shared screen."""

from games.store.names.screening import allowed_name, masked
from games.store.names.stand_ins import friendly_name

__all__ = ["allowed_name", "friendly_name", "masked"]
