"""Every socket's route, as `urls` has every page's."""

from games.nights import routing as nights
from games.realtime.routing import ANYTHING_ELSE
from games.tables import routing as tables

urlpatterns = [
    *tables.urlpatterns,
    *nights.urlpatterns,
    ANYTHING_ELSE,
]
