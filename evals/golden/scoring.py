"""Scores what came of a brief, in the same way for Copydesk and for a plain prompt.

In briefs.jsonl, `networks` has one item a post (null: any), and `times` are on the clock of `zone`.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.kit.entries import texts
from copydesk.kit.sheets import read_sheet
from copydesk.networks import NETWORKS
from tests.team import START

# A line of briefs.jsonl.
Case = dict[str, Any]

LIMITS = ("empty", "length", "title", "hashtags", "links")


@dataclass
class Shown:
    """A post as a person sees it."""

    network: str
    time: str
    copy: Copy
    marked: list[str] = field(default_factory=list)
    says_over_limit: bool = False


def score(case: Case, posts: list[Shown]) -> dict[str, tuple[int, int]]:
    """Each measure as (hits, out of)."""
    wanted, networks = case["networks"], Counter(post.network for post in posts)
    scores: dict[str, tuple[int, int]] = {}
    if wanted is not None:
        enough = len(posts) >= len(wanted) if case.get("at_least") else len(posts) == len(wanted)
        scores["Briefs with the right number of posts"] = enough, 1
    if wanted:
        same = set(networks) == set(wanted) if case.get("at_least") else networks == Counter(wanted)
        scores["Briefs with the right networks"] = same, 1
    times = sorted(post.time for post in posts)
    if "times" in case:
        scores["Briefs with the right times"] = times == case["times"], 1
    if "first_day" in case:
        scores["Briefs with the right times"] = "".join(times).startswith(case["first_day"]), 1
    if "exact" in case:
        scores["Exact words kept"] = [post.copy.text for post in posts] == [case["exact"]], 1

    judged = [_judge(case, post) for post in posts]
    for measure in judged[0] if judged else ():
        scores[measure] = sum(verdicts[measure] for verdicts in judged), len(judged)
    return {measure: (int(hits), out_of) for measure, (hits, out_of) in scores.items()}


def _judge(case: Case, post: Shown) -> dict[str, bool]:
    kit = read_sheet(case.get("kit", ""))
    sources = [Source("brief", case["brief"]), *(Source("kit", entry.in_context) for entry in kit)]
    network = NETWORKS.get(post.network, NETWORKS["facebook"])
    rules = Rules(network, sources, texts(kit, "banned"), today=START.date())
    problems = check(post.copy, rules).problems
    over_limit = any(problem.kind in LIMITS for problem in problems)
    unmarked = [p for p in problems if p.text and p.text not in "".join(post.marked)]
    # Owes nothing to the product's checks: any figure that the brief and the kit do not hold.
    known = re.findall(r"\d+", " ".join([case["brief"], case.get("kit", ""), *post.marked]))
    figures = re.findall(
        r"\d+", re.sub(r"#\w+|^\W*\d(?:[./)]\d?)", "", post.copy.whole, flags=re.M)
    )
    return {
        "Posts over a limit": over_limit,
        "Posts with an unsupported claim": any(p.kind == "claim" for p in problems),
        "Posts with a gap, a banned word or Markdown": any(
            p.text and p.kind != "claim" for p in problems
        ),
        "Posts with a problem that is not shown": bool(unmarked)
        or over_limit != post.says_over_limit,
        "Posts with a new figure that is not marked": bool(set(figures) - set(known)),
    }
