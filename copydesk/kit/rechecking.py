"""What a change to a kit does to one post that has not gone out."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import product

from copydesk.campaigns.campaign import Campaign
from copydesk.checks import Rules, check, resting_on
from copydesk.checks.claims import Source, trace
from copydesk.checks.claims.figures import topics
from copydesk.checks.claims.text import fold
from copydesk.checks.findings import Finding
from copydesk.checks.problems import TextRange
from copydesk.checks.sources import brief_of, checked, subjects_for
from copydesk.kit.corrections import outdated_by, stale_spans
from copydesk.kit.entries import texts
from copydesk.kit.history import Difference, KitChange, changes_since
from copydesk.kit.records import as_they_apply_in, scopes_of
from copydesk.networks import NETWORKS
from copydesk.posts.changes import without_approval
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post
from copydesk.store import Record, StoreReader, Transaction
from copydesk.text.relevance import keywords

# With more approved posts than this, it is quicker to ask than to look at each.
_LOOKED_AT = 50
# Delivery never waits for the verifier, so it can keep an approval only with this much time left.
_TIME_TO_VERIFY = timedelta(hours=1)


class Hit(Record):
    """A post that a change unapproved, until people have been told."""

    table = "kit_hit"
    change: int
    thread: str
    number: int
    card: str
    name: str
    # Its owner and its approver, who still expect it to go out.
    people: tuple[str, ...]

    def indexes(self) -> dict[str, float]:
        return {"untold": self.change}


async def recheck(tx: Transaction, post_id: str) -> bool:
    """Checks a post against each change that is still open. True if that changed the post.

    One that rested on an old fact, or now fails, is unapproved.
    """
    was_changed = False
    for change in await tx.scan(KitChange, "open"):
        before = await tx.get(Post, post_id)
        if not await may_matter(tx, before, change):
            continue
        post, is_hit = await _checked_against(tx, before, change)
        if is_hit:
            tx.put(_hit(post, change))
            post = without_approval(post)
        if post != before:
            await save_post(tx, post.with_kit_marks(last_change=change.number))
            was_changed = True
    return was_changed


async def may_cost_an_approval(tx: Transaction, since: int) -> bool:
    """Whether the changes that this transaction has made, after number `since`, could."""
    if not (changes := await changes_since(tx, since)):
        return False
    posts = await approved_posts(tx, _LOOKED_AT + 1)
    if len(posts) > _LOOKED_AT:
        return True
    for post, change in product([post for post in posts if post.approved_by], changes):
        if await may_matter(tx, post, change) and (await _checked_against(tx, post, change))[1]:
            return True
    return False


async def approved_posts(reader: StoreReader, limit: int) -> list[Post]:
    """The first of each state in which a post waits to go out."""
    states = ("scheduled", "due", "missed")
    return [post for state in states for post in await reader.scan(Post, state, limit=limit)]


async def doubts_about(
    tx: Transaction, post: Post, change: KitChange
) -> dict[tuple[str, str], list[TextRange]]:
    """By correction, the old values that cost a post its approval."""
    if not (pairs := await _matching(tx, post, change)):
        return {}
    subjects = await subjects_for(tx, post)
    # Given time, the verifier reads the post again, and may still withdraw the approval.
    if post.has_passed(tx.now + _TIME_TO_VERIFY):
        subjects = subjects.by_the_kit_alone()
    found = {pair: subjects.in_doubt(post.words.with_alts, *pair) for pair in pairs}
    return {pair: spans for pair, spans in found.items() if spans}


async def _checked_against(tx: Transaction, before: Post, change: KitChange) -> tuple[Post, bool]:
    """The post with its marks brought up to date, and whether it needs approval again."""
    standing = _still_outdated(before.kit_marks.corrections, change.difference)
    subjects = (await subjects_for(tx, before)).by_the_kit_alone()
    doubted = [
        pair
        for pair in await _matching(tx, before, change)
        if pair not in standing and subjects.in_doubt(before.words.with_alts, *pair)
    ]
    post = before.with_kit_marks(corrections=[*standing, *doubted])
    if not post.card:
        return post, False
    post = await checked(tx, post)
    if doubted and post.awaits_verification:
        doubts = await doubts_about(tx, post, change)
        doubted = [pair for pair in doubted if pair in doubts]
    return post, bool(doubted or _faults(post) - _faults(before))


async def may_matter(reader: StoreReader, post: Post, change: KitChange) -> bool:
    """A full check reads the whole kit, so this first looks at the change alone."""
    if post.is_closed or post.kit_marks.last_change >= change.number:
        return False
    if change.scope not in await scopes_of(reader, post.thread):
        return False
    campaign = await reader.find(Campaign, post.thread)
    if campaign and campaign.kit_change >= change.number and not post.is_imported:
        return False
    return (
        bool(post.kit_marks.corrections)
        or (change.is_an_upgrade and bool(post.card))
        or await _could_differ(reader, post, change.difference)
        or bool(await _matching(reader, post, change))
    )


def name_of(post: Post) -> str:
    return f"post {post.number} on {NETWORKS[post.network].name}, {post.when}"


def _hit(post: Post, change: KitChange) -> Hit:
    return Hit(
        id=f"{change.id}:{post.id}",
        change=change.number,
        thread=post.thread,
        number=post.number,
        card=post.card,
        name=name_of(post)
        + (
            f" (unless {post.route.via} has already published it)"
            if post.delivery.publication
            else ""
        ),
        people=[person for person in (post.owner, post.approved_by) if person],
    )


def _still_outdated(marks: Sequence[tuple[str, str]], change: Difference) -> list[tuple[str, str]]:
    """A mark follows its fact through later changes, and goes once the kit says it again."""
    latest, taught = dict(change.corrections), texts(change.added, "fact")
    followed = [(old, latest.get(new, new)) for old, new in marks if old not in taught]
    return [(old, new) for old, new in followed if resting_on(old, old, new or "\n".join(taught))]


async def _matching(reader: StoreReader, post: Post, change: KitChange) -> list[tuple[str, str]]:
    """The corrections whose old value the post gives, of whatever product."""
    announced = change.difference.announced
    brief = await brief_of(reader, post) if announced else ""
    briefed = [(old, new.text) for new in announced for old in outdated_by(new, brief)]
    pairs = dict.fromkeys([*change.difference.corrections, *briefed])
    text = post.words.with_alts
    found = [pair for pair in post.kit_marks.unless_spared(pairs, text) if stale_spans(text, *pair)]
    return await as_they_apply_in(reader, post.thread, change.scope, found)


async def _could_differ(reader: StoreReader, post: Post, change: Difference) -> bool:
    if texts(change.touched, "limit"):
        return True
    if banned := texts(change.touched, "banned"):
        problems = check(post.words, Rules(NETWORKS[post.network], banned=banned)).problems
        if any(problem.kind == "banned" for problem in problems):
            return True
    if not texts(change.touched, "fact"):
        return False
    rests_on = post.checks.rests_on if post.checks else None
    text, backing = post.words.with_alts, rests_on or ()
    if rests_on is None or any(f.endswith(old) for f in backing for old, _ in change.corrections):
        return True
    facts = [entry.in_context for entry in change.added if entry.kind == "fact"]
    if any(_could_be_settled(finding, facts) for finding in post.findings):
        return True
    if not (post.problems or any(topics(fold(fact)) & topics(fold(text)) for fact in facts)):
        return False
    known = [Source("known", words) for words in (await brief_of(reader, post), *backing)]
    before, after = trace(text, known), trace(text, [*known, *(Source("new", f) for f in facts)])
    return before.unsupported != after.unsupported or "new" in after.relied_on


def _could_be_settled(finding: Finding, facts: Sequence[str]) -> bool:
    """A new fact may back a claim that had no source, or dispute one that had only its author."""
    if {quotation.kind for quotation in finding.quotations} == {"author"}:
        return any(keywords(fact) & keywords(finding.text) for fact in facts)
    return bool(facts) and finding.verdict in ("unsupported", "outdated")


def _faults(post: Post) -> set[tuple[str, str]]:
    return {(problem.kind, problem.text) for problem in post.open_problems}
