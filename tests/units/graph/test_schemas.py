"""What a model server is given: all that the types say, within the providers' strict modes."""

from typing import get_args

import pytest

from copydesk import requests
from graph.manager.planning import Proposal
from graph.model.schemas import schema_of
from graph.reader.kinds import reply_for
from graph.shortcuts.alternatives import Ranking
from graph.workers.analyzer import Analysis
from graph.workers.planner import Rule
from graph.workers.reviewer import Review

KINDS = get_args(requests.Request)
READING = reply_for(KINDS, in_main_box=True)
READING_SCHEMA = schema_of(READING)
REFUSED = {
    "allOf", "oneOf", "not", "if", "then", "else", "dependentRequired", "dependentSchemas",
    "minLength", "maxLength", "default", "prefixItems",
}  # fmt: skip


def nodes(schema):
    yield schema
    children = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for child in [*children, *schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
        yield from nodes(child)


@pytest.mark.parametrize("contract", [READING, Proposal, Ranking, Analysis, Rule, Review])
def test_a_strict_schema_keeps_to_what_providers_accept(contract):
    schema = schema_of(contract)
    assert schema["type"] == "object"
    for node in nodes(schema):
        assert not REFUSED & node.keys(), node
        assert "$ref" not in node or len(node) == 1, node
        assert {"type", "anyOf", "$ref"} & node.keys(), node
        if node.get("type") == "object":
            assert node["additionalProperties"] is False
            assert node["required"] == list(node["properties"])


def test_unions_literals_and_descriptions_reach_the_model():
    offered = READING_SCHEMA["properties"]["requests"]["items"]["anyOf"]
    assert [choice["$ref"] for choice in offered] == [f"#/$defs/{k.__name__}" for k in KINDS]
    for kind in KINDS:
        shown = READING_SCHEMA["$defs"][kind.__name__]
        assert shown["description"].startswith(kind.__doc__.splitlines()[0])
        assert shown["properties"]["kind"]["enum"] == [kind.model_fields["kind"].default]
        for name, field in kind.model_fields.items():
            assert shown["properties"][name].get("description") == field.description
    every = READING_SCHEMA["$defs"]["When"]["properties"]["every"]["anyOf"]
    assert every == [{"type": "string", "enum": ["hour", "day", "week", "month"]}, {"type": "null"}]
