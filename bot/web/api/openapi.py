"""The OpenAPI description, made from the routes and the shapes that their handlers name."""

from collections.abc import Sequence
from typing import Any, get_args

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from bot.web.api import shapes
from bot.web.api.calls import HEADERS, KEY, LAST_EVENT, MEMBER, Route
from bot.web.api.events import CONTENT_TYPE

Json = dict[str, Any]

_REF = "#/components/schemas/{model}"
_MEANINGS = {
    MEMBER: "The Slack member whom the request acts for.",
    KEY: "For a day, a repeat of a request that succeeded gets the same answer.",
    LAST_EVENT: "Resume after this event.",
}


def describe(routes: Sequence[Route], prefix: str) -> Json:
    bodies = [shape for route in routes if (shape := route.shape("body"))]
    answers = [shape for route in routes if (shape := route.shape("return"))]
    _, schemas = models_json_schema(
        [
            *((shape, "validation") for shape in bodies),
            *(
                (shape, "serialization")
                for shape in (*answers, *get_args(shapes.Event), shapes.Error)
            ),
        ],
        ref_template=_REF,
    )
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(prefix + route.path, {})[route.method.lower()] = _operation(route)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Copydesk", "version": "1"},
        "security": [{"token": []}],
        "paths": paths,
        "components": {
            "schemas": schemas["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route) -> Json:
    body, answer = route.shape("body"), route.shape("return")
    parameters = [
        {
            "name": name,
            "in": "header",
            "required": name == MEMBER,
            "description": _MEANINGS[name],
            "schema": {"type": "string", "pattern": f"^{HEADERS[name]}$"},
        }
        for name, is_taken in ((MEMBER, True), (KEY, body), (LAST_EVENT, not answer))
        if is_taken
    ]
    if "{id}" in route.path:
        parameters += [{"name": "id", "in": "path", "required": True, "schema": {"type": "string"}}]
    events = {CONTENT_TYPE: {"schema": {"anyOf": list(map(_ref, get_args(shapes.Event)))}}}
    return {
        "operationId": route.handler.__name__,
        "summary": route.handler.__doc__ or "",
        "parameters": parameters,
        **({"requestBody": {"required": True, "content": _json(body)}} if body else {}),
        "responses": {
            str(route.status): {
                "description": "Success.",
                "content": _json(answer) if answer else events,
            },
            "default": {"description": "Why it failed.", "content": _json(shapes.Error)},
        },
    }


def _json(shape: type[BaseModel]) -> Json:
    return {"application/json": {"schema": _ref(shape)}}


def _ref(shape: type[BaseModel]) -> Json:
    return {"$ref": _REF.format(model=shape.__name__)}
