"""What a post's claims may rest on: its brief, the brand kit, and its thread's documents."""

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256

from copydesk.access.visibility import draws_on_its_brand
from copydesk.accounts.tracking import as_written, tracked_links
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import is_a_brand
from copydesk.campaigns.campaign import Campaign
from copydesk.campaigns.plans import Plan
from copydesk.checks import Problem, Rules, what_changed
from copydesk.checks.aside import check_aside
from copydesk.checks.claims import Source
from copydesk.checks.claims.addresses import addresses
from copydesk.checks.findings import with_findings
from copydesk.checks.problems import AUTHOR, BRIEF, FACT, FILE
from copydesk.checks.verification import Verification, brought_up_to_date, dossier_for
from copydesk.kit.corrections import outdated_by
from copydesk.kit.entries import Entry, texts, with_limits
from copydesk.kit.history import corrections_since
from copydesk.kit.proposals import with_pasted
from copydesk.kit.records import (
    as_they_apply_in,
    corrections_for,
    entries_for,
    entries_for_checks,
    scopes_of,
)
from copydesk.kit.subjects import Subjects
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.posts.values import Checks
from copydesk.store import Record, StoreReader, Transaction

# Colleagues' talk is context. It holds guesses and complaints, so no claim rests on it.
THE_THREAD = "the thread"
# A model wrote these, so none rests on them either.
OUR_ANSWER = "our own last suggestions"
KIT_CHANGED = "The brand kit changed."


class Document(Record):
    """A dropped file, a linked page, a passage that research cited, or the thread's own talk."""

    table = "document"
    thread: str
    name: str
    text: str
    url: str = ""
    # What workers read in its place. A model wrote it, so no claim can rest on it.
    summary: str = ""
    # Found by research, so it reaches creators through findings and not as part of the brief.
    is_cited: bool = False

    def indexes(self) -> dict[str, float]:
        return {f"thread:{self.thread}": 0}


class Verifying(Record):
    """Whether the verifier is on, as the settings had it at the last start."""

    table = "verifying"
    id: str = "verifying"
    is_on: bool


async def set_verifying(tx: Transaction, is_on: bool) -> None:
    if is_on != await _is_verifying(tx):
        tx.put(Verifying(is_on=is_on))


async def _is_verifying(reader: StoreReader) -> bool:
    setting = await reader.find(Verifying, "verifying")
    return setting is not None and setting.is_on


def document_id(thread: str, name: str) -> str:
    return f"{thread}:{sha256(name.encode()).hexdigest()[:16]}"


async def save_documents(tx: Transaction, *documents: Document) -> None:
    for document in documents:
        await tx.find(Document, document.id)
        tx.put(document)


async def thread_documents(reader: StoreReader, thread: str) -> list[Document]:
    return await reader.scan(Document, f"thread:{thread}")


async def brief_of(reader: StoreReader, post: Post) -> str:
    planned = (await reader.get(Plan, post.plan)).brief if post.plan else ""
    return f"{planned}\n{post.brief}".strip()


async def rules_for(
    reader: StoreReader,
    thread: str,
    network: str,
    brief: str,
    *,
    plan: str | None = None,
    word_for_word: bool = False,
) -> Rules:
    entries = await with_pasted(reader, thread, await entries_for_checks(reader, thread))
    facts = [entry for entry in entries if entry.kind == "fact"]
    campaign = await reader.get(Campaign, thread)
    sources = [
        Source(AUTHOR if word_for_word else BRIEF, brief),
        *(Source(FACT + fact.in_context, fact.in_context) for fact in facts),
        *(
            Source(d.url or FILE + d.name, f"{d.text}\n{d.url}")
            for d in await thread_documents(reader, thread)
            if d.name not in (THE_THREAD, OUR_ANSWER)
        ),
    ]
    return Rules(
        network=with_limits(NETWORKS[network], entries),
        sources=sources,
        banned=texts(entries, "banned"),
        corrections=await _corrections(reader, thread, brief, since=campaign.kit_change),
        may_be_true=Subjects(facts, "" if word_for_word else brief).may_be_true,
        today=campaign.briefed_on,
        launch=(await reader.get(Plan, plan)).outline.launch if plan else None,
    )


async def subjects_for(reader: StoreReader, post: Post) -> Subjects:
    entries = await with_pasted(reader, post.thread, await entries_for(reader, post.thread))
    facts = [entry for entry in entries if entry.kind == "fact"]
    # After a failed attempt, the findings are from before the kit changed.
    has_failed = post.verification and post.verification.state == "failed"
    brief = "" if post.word_for_word else await brief_of(reader, post)
    return Subjects(facts, brief, () if has_failed else post.findings)


async def _corrections(
    reader: StoreReader, thread: str, brief: str, *, since: int, is_a_row: bool = False
) -> list[tuple[str, str]]:
    pairs = []
    for scope in await scopes_of(reader, thread):
        if not is_a_brand(scope) or await draws_on_its_brand(reader, thread):
            found = []
            for each in await corrections_since(reader, scope, since):
                # Any row may be newer than any correction, so it must share a word with the fact.
                fact = Entry("fact", each.new, each.topic or each.new * is_a_row)
                olds = [each.old] if each.old else outdated_by(fact, brief)
                found += [(old, each.new) for old in olds]
            pairs += await as_they_apply_in(reader, thread, scope, found)
    return list(dict.fromkeys(pairs))


async def rules_of(reader: StoreReader, post: Post) -> Rules:
    brief = await brief_of(reader, post)
    rules = await rules_for(
        reader, post.thread, post.network, brief, plan=post.plan, word_for_word=post.word_for_word
    )
    # A file does not say when its rows were written, so any correction may be newer.
    later = list(rules.corrections)
    if post.is_imported:
        later += await _corrections(reader, post.thread, post.brief, since=0, is_a_row=True)
    marked = await corrections_for(reader, post.thread, post.kit_marks.corrections)
    brand = await brand_id_of(reader, post.thread)
    untracked = await as_written(reader, brand, post.as_given)
    pairs = post.kit_marks.unless_spared(dict.fromkeys([*marked, *later]), post.words.with_alts)
    return replace(
        _with_tracked(rules, await tracked_links(reader, brand, post.as_given)),
        is_as_given=post.word_for_word and post.brief in (post.as_given, untracked),
        corrections=pairs,
        may_be_true=(await subjects_for(reader, post)).may_be_true if pairs else None,
    )


def _with_tracked(rules: Rules, links: Mapping[str, str]) -> Rules:
    """A link with the brand's tracking is as sound as it was without."""
    if not (links and rules.sources):
        return rules
    known = {address.key for source in rules.sources for address in addresses(source.text)}

    def is_known(link: str) -> bool:
        return all(address.key in known for address in addresses(link))

    sound = [link for link, before in links.items() if is_known(before) and not is_known(link)]
    return replace(rules, sources=[*rules.sources, *(Source(BRIEF, link) for link in sound)])


async def checked(reader: StoreReader, post: Post) -> Post:
    rules = await rules_of(reader, post)
    problems, backing = await check_aside(post.words, rules)
    post = post.but(verification=await _verification(reader, post, rules))
    problems = with_findings(problems, post.findings)
    cites = {source for source in backing if source.startswith("http")}
    facts = {source.removeprefix(FACT) for source in backing if source.startswith(FACT)}
    for finding in post.findings:
        facts.update(quotation.fact for quotation in finding.quotations if quotation.fact)
        cites.update(q.url for q in finding.quotations if q.url and not finding.is_a_fault)
    concerns = [concern for concern in post.concerns if not concern.startswith(KIT_CHANGED)]
    if rules.corrections:
        subjects = await subjects_for(reader, post)
        concerns += await asyncio.to_thread(
            dict.fromkeys, _unmarked(post, rules, problems, subjects)
        )
    checks = Checks(
        problems=problems, limit=rules.network.limit, cites=sorted(cites), rests_on=sorted(facts)
    )
    return post.but(checks=checks, concerns=concerns)


async def _verification(reader: StoreReader, post: Post, rules: Rules) -> Verification | None:
    # A post that was approved with the verifier off is not verified when it is turned on.
    if (post.approved_by and not post.verification) or not await _is_verifying(reader):
        return None
    return brought_up_to_date(post.verification, dossier_for(post.words, rules))


def _unmarked(
    post: Post, rules: Rules, problems: Sequence[Problem], subjects: Subjects
) -> Iterator[str]:
    """Words that may be out of date, though no check can say so. A person should look."""
    text = post.words.with_alts
    for old, new in rules.corrections:
        for start, end in subjects.in_doubt(text, old, new) if subjects.is_the_kits(new) else ():
            if not any(found.start < end and start < found.end for found in problems):
                yield f"{KIT_CHANGED} Is “{text[start:end]}” still right? {what_changed(new)}"
