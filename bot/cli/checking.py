"""`copydesk check`: the cards' checks, on one post, with no store and no model."""

import json
from pathlib import Path

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.clock import system_clock
from copydesk.documents import MAX_FILE_BYTES, read_document
from copydesk.documents.decoding import decode
from copydesk.documents.refusals import Unreadable
from copydesk.errors import Refused
from copydesk.kit.entries import texts, with_limits
from copydesk.kit.teaching import read_entries
from copydesk.networks import NETWORK_BY_NAME, NETWORKS

MAX_POST_BYTES = 1_000_000


def decoded(content: bytes) -> str:
    if len(content) > MAX_POST_BYTES:
        raise Refused(f"The post is over the limit of {MAX_POST_BYTES:,} bytes.")
    try:
        return decode(content).replace("\r\n", "\n").replace("\r", "\n").strip("\n")
    except Unreadable as error:
        raise Refused(f"The post {error.cause}. {error.advice}") from None


def rules_from(network_name: str, facts: Path | None) -> Rules:
    if not (network := NETWORK_BY_NAME.get(network_name.strip().lower())):
        raise Refused(f"--network: {network_name!r} is not one of {', '.join(NETWORKS)}.")
    if facts is None:
        return Rules(network)
    try:
        with facts.open("rb") as file:
            entries = read_entries(read_document(facts.name, file.read(MAX_FILE_BYTES + 1)))
    except OSError as error:
        raise Refused(f"--facts: cannot read {facts}: {error.strerror}.") from None
    sources = [Source("facts", entry.in_context) for entry in entries if entry.kind == "fact"]
    today = system_clock().astimezone().date()
    return Rules(with_limits(network, entries), sources, texts(entries, "banned"), today=today)


def report(copy: Copy, rules: Rules, *, as_json: bool) -> tuple[str, bool]:
    """What to print, and whether the post is clean."""
    network, problems = rules.network, check(copy, rules).problems
    length = max(map(network.length, copy.parts), default=0)
    if as_json:
        found = [{"kind": p.kind, "text": p.text, "message": p.message} for p in problems]
        outcome = {"length": length, "limit": network.limit, "problems": found}
        return json.dumps(outcome, ensure_ascii=False), not problems
    lines = [f"{length:,} / {network.limit:,} on {network.name}"]
    lines += [f"{problem.kind}: {problem}" for problem in problems] or ["No problems."]
    if rules.sources is None:
        lines.append("Claims were not checked: give --facts FILE.")
    return "\n".join(lines), not problems
