"""Puts the header into the OpenAPI document, on each route that honours it."""

from typing import Any

from games.retries import routes
from games.web import problems
from games.web.schema import reference


def add_header(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    for path, methods in result["paths"].items():
        if "post" in methods and routes.name_of(path) not in routes.IGNORED:
            operation = methods["post"]
            operation["parameters"] = [*operation.get("parameters", ()), _parameter()]
            operation["responses"]["422"] = {
                "description": "`key_reused`: the key was sent with another route or body.",
                "content": {problems.CONTENT_TYPE: {"schema": reference("ProblemDetails")}},
            }
    return result


def _parameter() -> dict[str, Any]:
    return {
        "in": "header",
        "name": routes.HEADER,
        "schema": {"type": "string", "maxLength": routes.KEY_LENGTH},
        "description": "A signed-in caller's repeat with the same key, within a day, is not "
        "carried out again and gets the first answer.",
    }
