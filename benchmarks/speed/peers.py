"""Runs in the peers' environment: peers.py NAME URL AT_ONCE, in a folder that has stages.json."""

import json
import operator
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, TypedDict

NAME, URL, AT_ONCE = sys.argv[1:]
STAGES = json.loads(Path("stages.json").read_text())
TASKS = [task for stage in STAGES for chain in stage for task in chain]


def loop():
    from langchain_openai import ChatOpenAI
    from langgraph.graph import END, START, StateGraph

    class State(TypedDict):
        results: Annotated[list[str], operator.add]

    model = ChatOpenAI(model="bench", base_url=URL, api_key="none", use_responses_api=False)
    model.invoke(TASKS[0]["system"])

    def work(state):
        task = TASKS[len(state["results"])]
        asked = "\n".join([task["user"], "Earlier results:", *state["results"]])
        return {"results": [model.invoke([("system", task["system"]), ("user", asked)]).text]}

    graph = (
        StateGraph(State)
        .add_node(work)
        .add_edge(START, "work")
        .add_conditional_edges("work", lambda s: "work" if TASKS[len(s["results"]) :] else END)
        .compile()
    )
    return lambda: graph.invoke({"results": []})


def crew_of(tasks, more=""):
    from crewai import LLM, Agent, Crew, Task

    model = LLM(model="bench", provider="openai", base_url=URL, api_key="none")
    agents = {
        t["role"]: Agent(role=t["role"], goal="Do the task", backstory=t["system"], llm=model)
        for t in tasks
    }
    jobs = [
        Task(description=t["user"] + more, expected_output="The reply", agent=agents[t["role"]])
        for t in tasks
    ]
    return Crew(agents=list(agents.values()), tasks=jobs, tracing=False)


def crew_sequential():
    return crew_of(TASKS).kickoff


def crew_parallel():
    """A crew for each chain. In one crew, an async task cannot follow another without a barrier."""
    stages = [[crew_of(chain, "\n{earlier}") for chain in stage] for stage in STAGES]

    def run():
        earlier = ""
        with ThreadPoolExecutor(int(AT_ONCE)) as pool:
            for crews in stages:
                running = [pool.submit(crew.kickoff, {"earlier": earlier}) for crew in crews]
                outputs = [out for crew in running for out in crew.result().tasks_output]
                needed = [out for out in outputs if out.agent != "reviewer"]
                earlier = "\n".join(out.raw for out in needed)

    return run


def only_loopback(event, args):
    if event == "socket.getaddrinfo" and args[0] != "127.0.0.1":
        raise OSError(f"A peer may not reach {args[0]}.")


sys.addaudithook(only_loopback)
# One call warms each peer up, as making the plan does for Copydesk.
if NAME != "loop":
    crew_of(TASKS[:1]).kickoff()
run = globals()[NAME]()
Path("began").write_text(str(time.time()))
run()
