"""Checks a request against the schema that buffer_schema.mjs takes from Buffer's command line."""

import json
import os
from functools import cache
from pathlib import Path

import graphql
import jsonschema

FILE = os.environ.get("TEST_BUFFER_SCHEMA")


def operation_of(query):
    [operation] = graphql.parse(query).definitions
    return operation


def check(query, variables):
    ours = operation_of(query)
    [field] = ours.selection_set.selections
    call = _calls()[field.name.value]
    theirs = operation_of(call["operationShell"].replace("%SELECTIONS%", "id"))
    assert ours.operation == theirs.operation
    assert _printed(ours.variable_definitions) <= _printed(theirs.variable_definitions)
    assert _printed(field.arguments) <= _printed(theirs.selection_set.selections[0].arguments)
    assert set(variables) == {each.variable.name.value for each in ours.variable_definitions or ()}
    _check_selections(field, call["selectionTree"])
    if schema := call["commandDetail"].get("jsonInputSchema"):
        jsonschema.Draft7Validator(schema).validate(variables["input"])


@cache
def _calls():
    def closed(node):
        return node | {"additionalProperties": False} if "properties" in node else node

    calls = json.loads(Path(FILE).read_text("utf-8"), object_hook=closed)
    # The command line cuts its schema off at a fixed depth. Buffer's reference gives a thread's
    # items the same `AssetInput` as the post.
    post = calls["createPost"]["commandDetail"]["jsonInputSchema"]["properties"]
    for service in post["metadata"]["properties"].values():
        if thread := service["properties"].get("thread"):
            thread["items"]["properties"]["assets"] = post["assets"]
    return calls


def _printed(nodes):
    return set(map(graphql.print_ast, nodes or ()))


def _check_selections(node, tree):
    assert (tree["kind"] == "leaf") == (node.selection_set is None)
    if tree["kind"] == "connection":
        edge = {"kind": "object", "fields": {"node": tree["items"]}}
        tree = {"fields": {"edges": edge, "pageInfo": tree["pageInfo"]}}
    for each in node.selection_set.selections if node.selection_set else ():
        if isinstance(each, graphql.InlineFragmentNode):
            _check_selections(each, tree["members"][each.type_condition.name.value])
        elif each.name.value != "__typename":
            _check_selections(each, tree["fields"][each.name.value])
