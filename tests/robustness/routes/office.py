from tests.robustness.routes.rows import action, admin, hosts, model_pages, routes, signed_in
from tests.support.players import ok

COMPLAINT = {"seat": 1, "reason": "A rude name"}
REPORTERS = signed_in(201) | {"seated": "invalid", "unadmitted": "not_admitted"}


def furnish(world):
    answer = world.people["host"].post(f"tables/{world.values['waiting']}/report/", **COMPLAINT)
    world.values["report"] = ok(answer, 201)["id"]


API = routes(
    "/api/v1/",
    ("POST tables/{playing}/report/", REPORTERS, COMPLAINT),
    ("GET reports/", hosts()),
    ("POST reports/{report}/resolve/", hosts()),
)

ADMIN = routes(
    "/admin/",
    *model_pages("office/report", "{report}"),
    ("POST office/report/", admin(302), action("resolve", "{report}")),
    ("POST office/report/{report}/resolve/", admin(302)),
)
