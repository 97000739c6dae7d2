"""Makes the reader's usual schemas at start, so that no reply waits 30 ms for one."""

from dataclasses import replace
from functools import cache
from typing import Any, TypeVar, cast

from copydesk.accounts.records import Account
from copydesk.campaigns.plans import Plan
from copydesk.conversations.history import Said
from copydesk.posts.post import Post
from copydesk.store import Value
from graph.model.schemas import schema_of
from graph.reader.kinds import offered, reply_for
from graph.reader.situation import Situation

V = TypeVar("V", bound=Value)


@cache
def prepare_usual_schemas() -> None:
    plan, posts = _shell(Plan, state="running"), [_shell(Post, number=1)]
    new = Situation(
        plan=None, begun=None, is_planning=False, posts=(), launch=None, others=(),
        has_a_question=False,
    )  # fmt: skip
    planned, written = replace(new, plan=plan), replace(new, posts=posts)
    for stage in (new, planned, written, replace(written, begun=plan)):
        for accounts in ([], [_shell(Account)]):
            situation = replace(stage, accounts=accounts)
            kinds = offered(situation, _shell(Said), has_tables=False)
            schema_of(reply_for(kinds, in_main_box=False))


def _shell(kind: type[V], **fields: Any) -> V:
    """What is offered depends only on whether a thread has such a thing, not on its content."""
    return cast(V, kind.model_construct(**fields))
