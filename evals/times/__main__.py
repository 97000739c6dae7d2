"""Scores how Copydesk reads phrases about time, on whichever model is set.

Exits with 1 below the pass mark, and with 2 if the cases or the settings are at fault.
The embedded model has no mark.
"""

import sys
from collections import Counter

from evals.options import Options, exit_code, parse
from evals.playing import Result, Run, Verdict, play_all
from evals.reading.conversation import Conversation
from evals.reading.state import OTHER_NUMBER
from evals.times.phrases import Phrase

MARK = 95
NAMES = {"meant": "right", "harmless": "asked about", "wrong": "wrong"}


async def judge(talk: Conversation, phrase: Phrase) -> Verdict:
    await talk.say(phrase.as_case())
    reply = talk.reply()
    await talk.apply_previews()
    await talk.approve_plans()
    posts = [post for post in (await talk.state()).posts.values() if post.number != OTHER_NUMBER]
    if reply.model_failed and not posts:
        return Verdict("wrong", "the model did not answer")
    if not posts:
        return Verdict("harmless") if reply.asks else Verdict("wrong", "no post and no question")
    times = sorted(post.at for post in posts if post.at)
    if len(times) == len(posts) and phrase.allows(times):
        return Verdict("meant")
    got = [f"{at:%a %Y-%m-%d %H:%M}" for at in times] + ["on approval"] * (len(posts) - len(times))
    return Verdict("wrong", f"got {', '.join(got)}")


def passes(run: Run) -> bool:
    counts = Counter(result.verdict.name for result in run.results)
    meets_the_mark = 100 * counts["meant"] >= MARK * len(run.results) and not counts["wrong"]
    return (run.is_embedded or meets_the_mark) and not run.outdated


def headline(run: Run) -> str:
    counts, total = Counter(result.verdict.name for result in run.results), len(run.results)
    outcome = "Passed" if passes(run) else "Failed"
    mark = f"{outcome} on {run.model}. The marks are {MARK}% right, and none wrong."
    return (
        f"{f'{run.model} has no mark.' if run.is_embedded else mark}\n"
        f"Asked about: {counts['harmless']}. Wrong: {counts['wrong']}.\n"
        f"Right: {counts['meant']} of {total} ({counts['meant'] / total:.1%})"
    )


async def score(options: Options) -> bool:
    phrases = options.chosen(Phrase, lambda phrase: [phrase.kind])
    if options.check:
        print(f"Cases that are well formed: {len(phrases)}")
        return True

    def described(result: Result) -> str:
        phrase, verdict = phrases[result.line], result.verdict
        return (
            f"Line {result.line}, {NAMES[verdict.name]}: {phrase.phrase!r}, "
            f"said on {phrase.now:%a %Y-%m-%d %H:%M}\n"
            f"    expected {', '.join(map(str, phrase.expected))}; {verdict.why}"
        ).removesuffix("; ")

    cases = {line: phrase.as_case() for line, phrase in phrases.items()}
    run = await play_all(cases, lambda talk, line: judge(talk, phrases[line]), options, described)
    print("", run.about_the_model(), headline(run), sep="\n")
    return passes(run)


if __name__ == "__main__":
    sys.exit(exit_code(score, parse("evals.times", __doc__, own_cases=None)))
