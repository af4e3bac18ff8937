"""Which operation each path under `/api/agent` leads to, and their description."""

from importlib.metadata import version
from typing import Any

import msgspec
from starlette.datastructures import QueryParams

from proofpress.base.errors import InputError, NotFoundError, nearest
from proofpress.server import (  # noqa: F401 - they register their operations.
    desk_tools,
    export_endpoints,
    history_endpoints,
    people_tools,
    reading_tools,
    recording_tools,
    review_endpoints,
)
from proofpress.server.calls import ENDPOINTS, TOOLS, Tool
from proofpress.server.replies import HttpError

_MOVES = ("view",)
"""These change something, though any level may call them."""

ROUTES: dict[tuple[str, str], Tool] = {
    **{
        ("GET" if each.level == "read" and name not in _MOVES else "POST", name): each
        for name, each in TOOLS.items()
    },
    **ENDPOINTS,
    **{("POST", f"tools/{name}"): each for name, each in TOOLS.items()},
}
del ROUTES["GET", "docs"]


def route_to(method: str, path: str) -> Tool:
    if found := ROUTES.get((method, path)):
        return found
    if other := next((each for each, known in ROUTES if known == path), None):
        raise HttpError(405, f"{path or 'The entry'} takes {other}.")
    raise NotFoundError(f"There is no endpoint {path[:80]}.", nearest(path, {known for _, known in ROUTES}))


def arguments_in(query: QueryParams, tool: Tool) -> dict[str, Any]:
    """A list is repeated, or for names and the like has commas. An object is JSON."""
    shapes, arguments = tool.schema.get("properties", {}), dict[str, Any](query)
    for name in arguments.keys() & shapes:
        kinds = {each.get("type") for each in shapes[name].get("anyOf", [shapes[name]])}
        if "array" in kinds:
            values = query.getlist(name)
            arguments[name] = values[0].split(",") if len(values) == 1 and name != "fingerprints" else values
        elif "object" in kinds:
            arguments[name] = json_object(query[name].encode(), name)
    return arguments


def json_object(data: bytes, what: str) -> dict[str, Any]:
    try:
        return msgspec.json.decode(data or b"{}", type=dict[str, Any])
    except (ValueError, RecursionError) as error:
        raise InputError(f"The {what} must be a JSON object: {error}.") from None


def endpoints() -> object:
    return {
        "endpoints": [
            {
                "method": method,
                "path": _whole(path),
                "level": each.level,
                "about": each.description,
                "parameters": each.schema,
            }
            for (method, path), each in ROUTES.items()
        ]
    }


def openapi() -> object:
    shapes = [*dict.fromkeys(each.arguments for each in ROUTES.values())]
    references, schemas = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    paths: dict[str, dict[str, object]] = {}
    for (method, path), each in ROUTES.items():
        reference = references[shapes.index(each.arguments)]
        schema = schemas[reference["$ref"].rpartition("/")[2]]
        parameters = [
            {"name": name, "in": "query", "required": name in schema.get("required", ()), **_carried(shape)}
            for name, shape in schema.get("properties", {}).items()
        ]
        body = {"requestBody": {"content": {"application/json": {"schema": reference}}}}
        paths.setdefault(_whole(path), {})[method.lower()] = {
            "description": each.description + f" It needs the level {each.level}." * (each.level != "read"),
            "security": [{"token": []}, *[{}] * (not each.needs_a_key)],
            "responses": {
                "200": {"description": "The answer."},
                "default": {"description": "A refusal, with `error`."},
            },
            **({"parameters": parameters} if method == "GET" else body),
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Proofpress", "version": version("proofpress")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _carried(shape: dict[str, Any]) -> dict[str, object]:
    is_object = any(each.get("type") == "object" for each in shape.get("anyOf", [shape]))
    return {"content": {"application/json": {"schema": shape}}} if is_object else {"schema": shape}


def _whole(path: str) -> str:
    return f"/api/agent/{path}".rstrip("/")
