"""Who may do what: each role's outcome on each route, with one module for each app.

A module has any of `API`, `PAGES`, `ADMIN` and `SOCKETS`. An outcome is a status, a problem's code,
or `to sign in` for a redirect to a sign-in page. A socket has the type of its first message, or
`refused`, and then the answer to each message in turn.

A name in braces is one of `World.values`. A module adds its own in `furnish(world)`, through the
API, or in `furnish_rows(world)`, which runs only beside the database and so may use models.
"""

import pkgutil
from importlib import import_module

MODULES = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]


def _gathered(name):
    return [getattr(module, name) for module in MODULES if hasattr(module, name)]


API, PAGES, ADMIN = (
    [row for rows in _gathered(n) for row in rows] for n in ("API", "PAGES", "ADMIN")
)
SOCKETS = {path: rows for sockets in _gathered("SOCKETS") for path, rows in sockets.items()}


def furnished(world, *, beside_database=False):
    world.furnish()
    for furnish in _gathered("furnish") + (_gathered("furnish_rows") if beside_database else []):
        furnish(world)
    return world
