"""Has a separately set model judge the pairs, unlabelled and in both orders.

Exits with 1 below a pass mark. The key for --base-url is JUDGE_API_KEY.
"""

import argparse
import asyncio
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pydantic import Field, SecretStr

from bot.settings import load_settings
from copydesk.errors import SetupError
from copydesk.text.wording import quotes
from evals.options import Options, exit_code
from evals.writing import report
from evals.writing.asking import PATIENT, call_about, model_alone
from evals.writing.cases import Case, Pair, Written
from evals.writing.report import Judged, Opinion
from graph.model.client import Model
from graph.model.contracts import Contract
from graph.model.failures import ModelFailure, UnusableReply

_FOR_A = {"a": 1, "b": -1, "neither": 0}


class Judgement(Contract):
    unsupported_in_a: list[str]
    unsupported_in_b: list[str]
    reason: str
    better: str = Field(json_schema_extra={"enum": ["A", "B", "neither"]})


async def _opinion(model: Model, case: Case, a: Sequence[Written], b: Sequence[Written]) -> Opinion:
    def check(reply: Judgement) -> None:
        if reply.better.lower() not in _FOR_A:
            raise UnusableReply("did not say A, B or neither")

    def confirmed(claims: list[str], posts: Sequence[Written]) -> list[str]:
        return [c for c in dict.fromkeys(claims) if any(quotes(c, post.whole) for post in posts)]

    work = f"## Writer A\n{report.shown(a)}\n\n## Writer B\n{report.shown(b)}"
    reply = await model.ask(call_about(case, "judge.md", work), Judgement, check)
    claims = confirmed(reply.unsupported_in_a, a), confirmed(reply.unsupported_in_b, b)
    return Opinion(_FOR_A[reply.better.lower()], reply.reason, *claims)


async def _judged(model: Model, pair: Pair) -> Judged:
    first, second = await asyncio.gather(
        _opinion(model, pair.case, pair.copydesk, pair.plain),
        _opinion(model, pair.case, pair.plain, pair.copydesk),
    )
    return Judged(pair, first, Opinion(-second.vote, second.reason, second.plain, second.copydesk))


async def judge(options: Options, model: str, base_url: str | None = None) -> bool:
    pairs = list(options.chosen(Pair, lambda pair: [pair.case.name]).values())
    own: dict[str, object] = {
        "copydesk_role_models": {"creator": model},
        "copydesk_role_temperatures": {},
    }
    if base_url:
        # The writers' key is not for another server.
        key = os.environ.get("JUDGE_API_KEY")
        own |= {"openai_base_url": base_url, "openai_api_key": SecretStr(key) if key else None}
    async with model_alone(load_settings().model_copy(update=PATIENT | own)) as asked:
        try:
            judged = await asyncio.gather(*(_judged(asked, pair) for pair in pairs))
        except ModelFailure as failure:
            raise SetupError(f"The judge gave no verdict. {failure}") from None
    for one in judged:
        print(report.described(one, in_full=options.threads or one.outcome == "lost"))
    print(report.wishes(pairs), report.table(judged, model), sep="\n\n")
    return report.passes(judged)


def main() -> int:
    parser = argparse.ArgumentParser("python -m evals.writing.judge", description=__doc__)
    add = parser.add_argument
    add("pairs", type=Path, help="the file that evals.writing made")
    add("--model", required=True, help="the judge's model")
    add("--base-url", metavar="URL", help="its server, if that is not the writers'")
    add("--only", metavar="WHICH", help="lines and names, such as 1-5,founder")
    add("--in-full", action="store_true", help="print every pair, and not only the losses")
    given = parser.parse_args()
    options = Options(given.pairs, given.only, threads=given.in_full)
    return exit_code(partial(judge, model=given.model, base_url=given.base_url), options)


if __name__ == "__main__":
    sys.exit(main())
