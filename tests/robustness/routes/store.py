from tests.robustness.routes.rows import admin, anyone, model_pages, routes, staff
from tests.robustness.world import STORE

API = routes(
    "/api/v1/",
    ("GET store/", anyone()),
    ("POST store/", staff(), {"door": "approval", "name": "Crypt"}),
)

PAGES = routes(
    "/",
    ("GET store/logo/old.webp", anyone(302) | {"banned": 302}),
)

ADMIN = routes(
    "/admin/",
    *model_pages("store/store", 1, listed=302),
    ("POST store/store/1/change/", admin(302), STORE),
)
