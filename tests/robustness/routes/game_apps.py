from not_another_zombie.cards import DEFAULT_BOX
from tests.robustness.routes.rows import (
    admin,
    anyone,
    model_pages,
    routes,
)
from tests.support.players import DICE

NO_DICE = {"green": 0, "yellow": 0, "red": 0}
POSITION = {
    "scores": [3, 5],
    "seat": 0,
    "brains": 0,
    "cup": {"green": 6, "yellow": 4, "red": 3},
    "footsteps": NO_DICE,
    "shotguns": NO_DICE,
}
TURN = {"type": "turn", "brains": 3}


API = routes(
    "/api/v1/",
    (f"POST games/{DICE}/analysis/", anyone(), {"position": POSITION}),
    (f"POST games/{DICE}/scorepad/", anyone(), {"players": 2, "entries": [TURN]}),
)

PAGES = routes(
    "/",
    (f"GET rules/{DICE}/calculator/", anyone()),
)

ADMIN = routes(
    "/admin/",
    *model_pages("not_another_zombie/box", 1, delete=200),
    ("POST not_another_zombie/box/1/change/", admin(302), DEFAULT_BOX.counts()),
)
