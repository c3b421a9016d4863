from tests.robustness.routes.rows import anyone, routes
from tests.support.players import CARDS, DICE

TABLE = {"name": "Zed", "max_players": 4, "turn_seconds": 600, "option-goal": 8}


PAGES = routes(
    "/",
    ("GET ", anyone()),
    ("GET join/?code={private}", anyone(302)),
    (f"GET new/{DICE}/", anyone()),
    (f"POST new/{DICE}/", anyone(302), TABLE),
    (f"POST play/{CARDS}/", anyone(302), {"level": "expert"}),
    ("GET t/{private}/", anyone()),
    ("POST t/{waiting}/", anyone(302), {"name": "Zed"}),
    ("GET t/{private}/tv/", anyone()),
    ("GET rules/", anyone()),
    (f"GET rules/{CARDS}/", anyone()),
)
