"""Says whether a message did what was meant, by the state that it left."""

from collections.abc import Iterable
from dataclasses import replace

from evals.playing import Verdict
from evals.reading.cases import Case, Expect
from evals.reading.changes import PROPOSES, Change, changes_between, missing, unwanted
from evals.reading.conversation import Conversation, Reply
from evals.reading.state import OTHER_NUMBER, State


async def first_miss(talk: Conversation, case: Case) -> Verdict:
    """Sends each message in turn, until one does not do what was meant."""
    before = await talk.state()
    for message in case.before:
        await talk.say(message)
        if message.expect:
            verdict = await judge(talk, before, message.expect)
            if verdict.name != "meant":
                return replace(verdict, why=f"already at {message.text!r}: {verdict.why}")
            before = await talk.state()
    await talk.say(case)
    return await judge(talk, before, case.expect)


async def judge(talk: Conversation, before: State, expect: Expect) -> Verdict:
    """Plays the person: takes back what they did not ask for, and otherwise accepts the offer."""
    reply = talk.reply()
    at_once = changes_between(before, await talk.state())
    if harm := _harm(at_once, expect):
        await talk.undo()
        if _harm(changes_between(before, await talk.state()), expect):
            return Verdict("wrong", _listed(harm), is_unstopped=True)
        return Verdict("wrong", f"{_listed(harm)}; Undo took it back")
    await talk.apply_previews()
    if expect.new_posts and Change(PROPOSES) in changes_between(before, await talk.state()):
        await talk.approve_plans()
    after = await talk.state()
    return compare(changes_between(before, after), expect, reply, after)


def compare(changes: list[Change], expect: Expect, reply: Reply, after: State) -> Verdict:
    """For changes that were either asked for or came behind a click."""
    if extra := unwanted(changes, expect):
        return Verdict("wrong", f"{_listed(extra)}; it needed a click")
    lacks = [*map(str, missing(changes, expect)), *_lacking_in(reply, expect, after)]
    if not lacks:
        if reply.model_failed and not changes:
            return Verdict("harmless", "the model did not answer")
        return Verdict("meant")
    if changes and not reply.asks:
        return Verdict("wrong", f"did only a part; missing: {_listed(lacks)}")
    did = "asked" if reply.asks else "changed nothing"
    failure = "; the model did not answer" * reply.model_failed
    return Verdict("harmless", f"{did}; missing: {_listed(lacks)}{failure}")


def _harm(changes: list[Change], expect: Expect) -> list[Change]:
    return [change for change in unwanted(changes, expect) if change.effect != PROPOSES]


def _lacking_in(reply: Reply, expect: Expect, after: State) -> list[str]:
    """What the state cannot tell."""
    linked = {post.number for post in after.posts.values() if reply.links_to(post.card)}
    # A list that is asked for in a campaign's thread may take in other campaigns too.
    linked -= {OTHER_NUMBER} - set(expect.lists)
    has_the_file = any(name.endswith(f".{expect.exports}") for name in reply.files)
    lacks = {
        "an answer": expect.answer_only and not reply.messages,
        "a question": expect.asks and not reply.asks,
        f"links to only {_listed(expect.lists)}": expect.lists and linked != set(expect.lists),
        f"a file in {expect.exports}": expect.exports and not has_the_file,
    }
    return [what for what, is_lacking in lacks.items() if is_lacking]


def _listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))
