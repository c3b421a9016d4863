from tests.robustness.routes.rows import hosts, routes, signed_in
from tests.support.players import ok

COMPLAINT = {"seat": 1, "reason": "A rude name"}


def furnish(world):
    answer = world.people["host"].post(f"tables/{world.values['waiting']}/report/", **COMPLAINT)
    world.values["report"] = ok(answer, 201)["id"]


API = routes(
    "/api/v1/",
    ("POST tables/{playing}/report/", signed_in(201) | {"seated": "invalid"}, COMPLAINT),
    ("GET reports/", hosts()),
    ("POST reports/{report}/resolve/", hosts()),
)
