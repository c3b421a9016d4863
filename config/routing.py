"""Every socket's route, as `urls` has every page's."""

from games.nights import routing as nights
from games.tables.live import routing as tables

urlpatterns = [
    *tables.urlpatterns,
    *nights.urlpatterns,
    tables.ANYTHING_ELSE,
]
