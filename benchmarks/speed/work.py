"""The fixed work, and the least time that it can take."""

import re
from dataclasses import dataclass
from importlib.resources import files

from graph.prompts import craft, prompt
from graph.tools.web import PASSAGE_CHARACTERS

AT_ONCE = 16
FIRST_TOKEN_SECONDS = 0.5
TOKENS_PER_SECOND = 50
RESEARCH_PARTS = 3
_TOKENS = {
    "analyzer": 200,
    "creator": 150,
    "copy clerk": 10,
    "reviewer": 50,
    "set reviewer": 100,
    # Only under the default settings. A drafter writes five posts in a call.
    "drafter": 750,
    "chooser": 400,
    "verifier": 150,
}

WORDS = (
    "water", "bottle", "steel", "cold", "desk", "walk", "trail", "carry", "sip", "fresh", "lid",
    "bag", "park", "train", "office", "drink", "light", "clean", "habit", "refill", "tap", "cup",
    "hand", "grip", "shade", "picnic", "beach", "road", "garden", "lunch", "calm", "simple",
)  # fmt: skip
PAGE = "\n".join(f"People say {' '.join(WORDS[n:] + WORDS[:n])}." for n in range(0, 32, 2))


def tokens_of(role):
    return _TOKENS.get(role, 50)


def seconds_of(role):
    return FIRST_TOKEN_SECONDS + (tokens_of(role) - 1) / TOKENS_PER_SECOND


def brief(posts):
    return f"Launch our smart bottle: {posts} posts on LinkedIn. It keeps drinks cold for 24 hours."


@dataclass(frozen=True)
class Task:
    role: str
    system: str
    user: str


def stages(posts):
    """Stages follow each other. The chains of a stage, each a list of tasks, are independent.

    The prompts are Copydesk's own, less the earlier results, which each peer passes in its way.
    """
    known = {"brief": brief(posts), "audience": "People who already follow you", "goal": "Bottles"}
    passages = "".join(f"\n{number}. «Bottles: {PAGE[:PASSAGE_CHARACTERS]}»" for number in (1, 2))

    def task(role, name, **values):
        fields = re.findall(r"\$(\w+)", files("graph.prompts").joinpath(f"{name}.md").read_text())
        asked = prompt(name, **dict.fromkeys(fields, "") | known | values)
        return Task(role, asked.system, asked.user)

    research = [task("analyzer", "analyzer", pages=passages)]
    order = {"network": "LinkedIn", "shape": "post", "language": "English"}
    order["habits"], order["craft"] = craft("linkedin")
    # Copydesk's plan gives each writer and reviewer these.
    day = "Mon 4 Jan 2027"
    planned = {"angle": "Introduce it", "today": day, "when": day}
    lines = (f"{number}. LinkedIn, {day}: Introduce it" for number in range(1, posts + 1))
    planned["arc"] = "\n".join(lines)
    post = [
        task("creator", "creator", **planned, **order),
        task("reviewer", "reviewer", network="LinkedIn", **planned),
    ]
    return [
        [research] * RESEARCH_PARTS,
        [post] * posts + [[task("copy clerk", "wishes")]] * posts,
        [[task("set reviewer", "set_reviewer", criterion="No two posts say the same")]],
    ]


def tasks_in(stages):
    return [task for stage in stages for chain in stage for task in chain]


def critical_path(stages):
    """It holds while no stage has more than AT_ONCE chains."""
    return sum(max(sum(seconds_of(t.role) for t in chain) for chain in stage) for stage in stages)
