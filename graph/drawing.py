"""The compiled graphs as one Mermaid picture.

LangGraph's own picture shows no worker, because the coordinator starts them as tasks.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from inspect import getmodule

from langchain_core.runnables.graph import Edge
from langgraph.graph import END, START

from graph.build import build_graph
from graph.workers.assignment import Worker
from graph.workers.roster import WORKERS

_TIERS = ("manager", "coordinator", "shortcuts")


def as_mermaid() -> str:
    campaign = build_graph()
    by_folder = defaultdict(list)
    for name, node in campaign.builder.nodes.items():
        module = getmodule(getattr(node.runnable, "afunc", None))
        by_folder[module and module.__name__.split(".")[1]].append(name)
    lines = [f"{START}([a turn])", f"{END}([done])"]
    for tier in _TIERS:
        lines += _box(f"{tier}_tier", tier.title(), by_folder[tier])
    lines += _box("workers", "Workers", (line for w in WORKERS.values() for line in _worker(w)))
    lines += [_arrow(edge) for edge in campaign.get_graph().edges]
    lines += [f"coordinator ==> {role}_worker" for role in WORKERS]
    return "\n".join(["flowchart TD", *_indented(lines)])


def _worker(worker: Worker) -> list[str]:
    if not worker.subgraph:
        return [f"{worker.role}_worker[{worker.role}]"]
    drawn, prefix = worker.subgraph.get_graph(), f"{worker.role}_"
    nodes = [f"{prefix}{name}[{name}]" for name in drawn.nodes if name not in (START, END)]
    edges = [_arrow(e, prefix) for e in drawn.edges if e.source != START and e.target != END]
    return _box(f"{worker.role}_worker", worker.role, [*nodes, *edges])


def _arrow(edge: Edge, prefix: str = "") -> str:
    return f"{prefix}{edge.source} {'-.->' if edge.conditional else '-->'} {prefix}{edge.target}"


def _box(name: str, title: str, lines: Iterable[str]) -> list[str]:
    return [f"subgraph {name} [{title}]", *_indented(lines), "end"]


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
