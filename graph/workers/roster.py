"""The workers that a plan may use, in the order in which the manager hears of them."""

from importlib import import_module

from graph.workers.assignment import Worker

_MODULES = (
    "analyzer",
    "planner",
    "planned_post",
    "set_reviewer",
)

WORKERS: dict[str, Worker] = {
    worker.role: worker
    for worker in (import_module(f"graph.workers.{name}").WORKER for name in _MODULES)
}
