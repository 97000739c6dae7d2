"""`copydesk check`: the cards' checks, on one post, with no store."""

import json
from pathlib import Path

from copydesk.checks import Copy, Problem, Rules, check
from copydesk.checks.claims import Source
from copydesk.checks.problems import FACT
from copydesk.clock import system_clock
from copydesk.documents import MAX_FILE_BYTES, read_document
from copydesk.documents.decoding import decode
from copydesk.documents.refusals import Unreadable
from copydesk.errors import Refused
from copydesk.kit.entries import texts, with_limits
from copydesk.kit.sheets import read_sheet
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
            entries = read_sheet(read_document(facts.name, file.read(MAX_FILE_BYTES + 1)))
    except OSError as error:
        raise Refused(f"--facts: cannot read {facts}: {error.strerror}.") from None
    sources = [Source(FACT, entry.in_context) for entry in entries if entry.kind == "fact"]
    today = system_clock().astimezone().date()
    return Rules(with_limits(network, entries), sources, texts(entries, "banned"), today=today)


async def verified(copy: Copy, rules: Rules, problems: list[Problem]) -> list[Problem]:
    """Its imports are slow, and a script that checks many posts may never need them."""
    from bot.cli.processes import chosen_model
    from bot.runtime.logs import configure_logs
    from bot.settings import load_settings
    from copydesk.checks.findings import with_findings
    from copydesk.checks.verification import dossier_for
    from graph.model.failures import ModelFailure
    from graph.verifier import verifier_alone

    settings = load_settings()
    configure_logs(settings, quiet=True)
    if not (settings.has_model_server or settings.embedded_model):
        raise Refused("--verify needs a model. Set OPENAI_API_KEY or OPENAI_BASE_URL.")
    if (settings.embedded_model or settings.has_a_small_model) and not settings.copydesk_verify:
        raise Refused(
            "--verify needs a strong model. To try it on this one, set COPYDESK_VERIFY=true."
        )
    async with (
        chosen_model(settings, fall_back=False) as model,
        verifier_alone(model.settings) as verifier,
    ):
        try:
            return with_findings(problems, await verifier.verify(dossier_for(copy, rules)))
        except ModelFailure as failure:
            raise Refused(f"The verifier could not run. {failure}") from None


def report(copy: Copy, rules: Rules, *, as_json: bool, verify: bool = False) -> tuple[str, bool]:
    """What to print, and whether the post is clean."""
    network, problems = rules.network, check(copy, rules).problems
    if verify:
        import asyncio

        problems = asyncio.run(verified(copy, rules, problems))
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
