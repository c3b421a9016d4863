"""Every socket's route, as `urls` has every page's."""

from importlib import import_module
from importlib.util import find_spec

from games.tables.live import routing

_NIGHTS = "games.nights.routing"

urlpatterns = [
    *routing.urlpatterns,
    *(import_module(_NIGHTS).urlpatterns if find_spec(_NIGHTS) else []),
    routing.ANYTHING_ELSE,
]
