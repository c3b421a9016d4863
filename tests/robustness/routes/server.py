from tests.robustness.routes.rows import LOGIN, OWNERS_ONLY, STAFF, admin, anyone, only, routes
from tests.robustness.world import ROLES

API = routes(
    "/api/v1/",
    ("GET schema/", anyone()),
    ("GET docs/", anyone()),
)

PAGES = routes(
    "/",
    ("GET healthz", anyone()),
    # The table test runs in a process with no writer and no scheduler.
    ("GET readyz", anyone(503)),
    ("GET metrics", anyone("not_authenticated")),
    ("GET jsi18n/", anyone()),
)

ADMIN = routes(
    "/admin/",
    ("GET ", admin()),
    ("GET login/", only(STAFF, 302, others=200, anonymous=200)),
    ("POST login/", anyone(302), LOGIN | {"next": "/admin/"}),
    ("POST logout/", admin() | dict.fromkeys(set(ROLES) - set(STAFF), 302)),
    ("GET password_change/", admin(302)),
    ("GET password_change/done/", admin()),
    ("GET autocomplete/", admin(403)),
    ("GET jsi18n/", admin()),
    ("GET r/{night_type}/{night_row}/", admin(302)),
    ("GET accounts/", admin()),
    ("GET nowhere/", admin(404)),
    ("GET computer/", admin()),
    ("POST computer/", OWNERS_ONLY | {"owner": 302}),
    ("POST computer/posters/", OWNERS_ONLY | {"owner": 302}),
    ("GET backups/", admin()),
    ("POST backups/", OWNERS_ONLY | {"owner": 302}),
    ("GET backups/download/?name=none", OWNERS_ONLY | {"owner": 404}),
)

SOCKETS = {
    "nowhere/": (anyone("refused"),),
}
