"""Which requests make sense in a thread as it stands. The model is offered only those."""

from functools import cache
from typing import Any, Union, get_args

from pydantic import Field, create_model

from copydesk import requests
from copydesk.conversations.history import Said
from copydesk.store import Value
from graph.model.contracts import Contract
from graph.reader.situation import Situation


class Reply(Contract):
    requests: list[requests.Request]


def offered(situation: Situation, said: Said, *, has_tables: bool) -> tuple[type[Value], ...]:
    has_posts = bool(situation.posts) or situation.is_writing
    could_mean_posts = has_posts or not situation.plan
    needs: dict[type[Value], object] = {
        requests.ChangePlan: situation.plan or situation.is_planning,
        requests.ChangeSeries: situation.series,
        requests.SteerSeries: situation.series,
        requests.Rewrite: could_mean_posts,
        requests.Move: could_mean_posts,
        requests.Swap: has_posts,
        requests.Skip: could_mean_posts,
        requests.Unskip: has_posts,
        requests.Assign: could_mean_posts,
        requests.ChangeAccount: could_mean_posts and situation.accounts,
        requests.Attach: has_posts and (said.pictures or situation.has_a_question),
        requests.StopWriting: situation.is_writing or situation.is_planning,
        requests.Finish: situation.missing,
        requests.MarkPosted: could_mean_posts,
        requests.RecordResults: has_posts,
        requests.ImportCalendar: has_tables or said.documents or not situation.plan,
    }
    return tuple(kind for kind in get_args(requests.Request) if needs.get(kind, True))


@cache
def reply_for(kinds: tuple[type[Value], ...], *, in_main_box: bool) -> type[Reply]:
    union: Any = Union[kinds]  # noqa: UP007
    fields: dict[str, Any] = {"requests": (list[union], ...)}
    if in_main_box:
        about = "It follows on from the thread shown, and does not start something new."
        fields["continues_thread"] = (bool, Field(False, description=about))
    return create_model("Reading", __base__=Reply, **fields)
