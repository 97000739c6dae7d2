"""Scores the claim checks on the held-out posts. Tuning on them would make the score worthless."""

import json
from collections import Counter
from pathlib import Path

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.networks import NETWORKS

HERE = Path(__file__).parent


def main() -> None:
    sheets = json.loads((HERE / "facts.json").read_text("utf-8"))
    total: Counter[str] = Counter()
    marked: Counter[str] = Counter()
    for case in map(json.loads, (HERE / "posts.jsonl").read_text("utf-8").splitlines()):
        rules = Rules(NETWORKS[case["network"]], [Source("facts", sheets[case["facts"]])])
        problems = check(Copy(case["post"]), rules).problems
        claims = [problem for problem in problems if problem.kind in ("claim", "placeholder")]
        groups = ["clean posts"]
        if case["flag"]:
            # A mark elsewhere in the post does not count.
            start = case["post"].index(case["flag"])
            claims = [c for c in claims if c.start < start + len(case["flag"]) and start < c.end]
            groups = ["unsupported claims", f"unsupported claims: {case['kind']}"]
        total.update(groups)
        marked.update(groups if claims else [])
    for group in sorted(total):
        print(f"{group:36} {marked[group]:3} of {total[group]:3} marked")


main()
