from tests.robustness.routes.rows import anyone, routes
from tests.support.players import DICE

API = routes("/api/v1/", (f"GET games/{DICE}/", anyone()))
