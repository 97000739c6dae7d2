"""A few combinators for saying what JSON must look like, with complaints worded like Slack's."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from sandbox.slack.protocol import Json

# Takes a value and its JSON pointer, and yields what is wrong with it.
Shape = Callable[[Any, str], Iterator[str]]


def rule(holds: Callable[[Any], object], complaint: str) -> Shape:
    def check(value: Any, at: str) -> Iterator[str]:
        if not holds(value):
            yield f"{complaint} [json-pointer:{at}]"

    return check


def in_turn(*shapes: Shape) -> Shape:
    """Stop at the first shape that complains, so that each may rely on the ones before."""

    def check(value: Any, at: str) -> Iterator[str]:
        for shape in shapes:
            if complaints := list(shape(value, at)):
                yield from complaints
                return

    return check


boolean = rule(lambda value: isinstance(value, bool), "must provide a boolean")
_an_object = rule(lambda value: isinstance(value, dict), "must provide an object")


def string(longest: int = 40_000, shortest: int = 1) -> Shape:
    return in_turn(
        rule(lambda value: isinstance(value, str), "must provide a string"),
        rule(lambda value: len(value) >= shortest, f"must be more than {shortest - 1} characters"),
        rule(lambda value: len(value) <= longest, f"must be less than {longest + 1} characters"),
    )


def matching(pattern: str, longest: int = 3000) -> Shape:
    fits = rule(re.compile(pattern).fullmatch, f"input must match regex pattern: {pattern}")
    return in_turn(string(longest), fits)


def integer(least: int, most: int) -> Shape:
    return rule(
        lambda value: type(value) is int and least <= value <= most,
        f"must be an integer from {least} to {most}",
    )


def one_of(*allowed: str) -> Shape:
    return rule(lambda value: value in allowed, "must be a valid enum value")


def array(item: Shape, most: int = 10_000, least: int = 1) -> Shape:
    def items(value: list[Any], at: str) -> Iterator[str]:
        for index, each in enumerate(value):
            yield from item(each, f"{at}/{index}")

    return in_turn(
        rule(lambda value: isinstance(value, list), "must provide an array"),
        rule(lambda value: len(value) >= least, f"must provide at least {least} items"),
        rule(lambda value: len(value) <= most, f"no more than {most} items allowed"),
        items,
    )


def unique(key: str) -> Shape:
    def check(items: list[Json], at: str) -> Iterator[str]:
        seen = set()
        for index, item in enumerate(items):
            if key in item and item[key] in seen:
                yield f'`{key}` "{item[key]}" already exists [json-pointer:{at}/{index}/{key}]'
            seen.add(item.get(key))

    return check


def record(*required: str, **fields: Shape) -> Shape:
    """An object with no fields but these."""

    def check(value: Json, at: str) -> Iterator[str]:
        for name in required:
            if name not in value:
                yield f"missing required field: {name} [json-pointer:{at}]"
        for name, field in value.items():
            if name in fields:
                yield from fields[name](field, f"{at}/{name}")
            else:
                yield f"invalid additional property: {name} [json-pointer:{at}]"

    return in_turn(_an_object, check)


def by_type(**shapes: Shape) -> Shape:
    """An object whose `type` picks the shape of its other fields."""

    def check(value: Json, at: str) -> Iterator[str]:
        fields = dict(value)
        kind = str(fields.pop("type", None))
        if kind in shapes:
            yield from shapes[kind](fields, at)
        else:
            yield f"unsupported type: {kind} [json-pointer:{at}/type]"

    return in_turn(_an_object, check)
