"""A process that froze and was replaced can still write checkpoints, beside its successor's."""

from typing import TypedDict

from langgraph.graph import START, StateGraph

from copydesk.clock import system_clock
from copydesk.settings import CoreSettings
from copydesk.store.opening import open_store
from graph.runtime.checkpoints import open_checkpoints
from tests.conftest import on_every_store


class State(TypedDict):
    turn: str


@on_every_store
async def test_two_runs_from_one_checkpoint_keep_their_own_values(redis, tmp_path):
    settings = CoreSettings(
        _env_file=None, copydesk_data_dir=tmp_path, redis_url=redis and redis.url
    )
    shape = StateGraph(State).add_node("work", lambda _: None).add_edge(START, "work")
    async with (
        open_store(settings, system_clock) as store,
        open_checkpoints(settings, store) as saver,
    ):
        graph = shape.compile(saver)
        thread = {"configurable": {"thread_id": "one"}}
        await graph.ainvoke({"turn": "first"}, thread)
        shared = (await graph.aget_state(thread)).config
        ends = {}
        for turn in ("the successor's", "the frozen one's"):
            await graph.ainvoke({"turn": turn}, shared)
            ends[turn] = (await graph.aget_state(thread)).config
        for turn, end in ends.items():
            assert (await graph.aget_state(end)).values == {"turn": turn}
