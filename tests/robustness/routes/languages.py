from tests.robustness.routes.rows import anyone, routes

PAGES = routes("/", ("POST language/", anyone(302) | {"banned": 302}, {"language": "en"}))
