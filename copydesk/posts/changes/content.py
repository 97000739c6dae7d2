"""Changes to what a post says or shows. Each one withdraws its approval."""

import re
from collections.abc import Sequence
from datetime import datetime

from copydesk.access.members import Member, require_teammate
from copydesk.errors import Refused
from copydesk.kit.edit_lessons import fixes_between, lesson_from_edit
from copydesk.networks import NETWORKS
from copydesk.posts.changes.common import logged, require_current, require_open, withdrawn
from copydesk.posts.fact_fixes import without_fact_fixes
from copydesk.posts.gaps import gaps_in, only_fills_gaps
from copydesk.posts.post import Action, Draft, Picture, Post
from copydesk.posts.values import Learning
from copydesk.posts.versions import words_before
from copydesk.text.extras import Extras
from copydesk.text.wording import quotes


def edit(
    post: Post,
    text: str,
    title: str,
    extras: Extras | None = None,
    *,
    seen_version: int,
    by: Member,
    now: datetime,
) -> Post:
    require_teammate(by, post.owner)
    require_open(post)
    if post.text_version > seen_version:
        raise Refused(
            "The words changed while you were editing. Copy yours, close this, and read the card."
        )
    if not text.strip():
        raise Refused("A post cannot be empty. To drop it, choose Skip.")
    draft = Draft(text=text, title=title, is_thread=post.is_thread, extras=extras or post.extras)
    if (text, title, draft.extras) == (post.text, post.title, post.extras):
        return post
    edited = _reword(post, draft, "edited", by, now)
    before, after = post.words.whole, edited.words.whole
    fixes = [fix for fix in post.learning.fixes if fix[0] not in after] + fixes_between(
        before, after
    )
    return edited.but(learning=Learning(fixes=fixes, lesson=_lesson(post, edited)))


def _lesson(post: Post, edited: Post) -> str | None:
    before, after = post.words.with_extras, edited.words.with_extras
    if post.word_for_word or only_fills_gaps(before, after):
        return None
    styled = without_fact_fixes(post, after)
    return None if styled == before else lesson_from_edit(before, styled)


def restore(post: Post, position: int, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Go back to the words that a change in its history replaced."""
    require_current(post, seen_version=seen_version, by=by)
    earlier = post.history[position]
    return _reword(post, words_before(earlier, post), "restored", by, now)


def illustrate(
    post: Post,
    pictures: Sequence[Picture],
    shot: str,
    *,
    by: Member,
    now: datetime,
    alt: str | None = None,
) -> Post:
    """What a post shows, or is to show, is approved with its words."""
    require_teammate(by, post.owner)
    require_open(post)
    network = NETWORKS[post.network]
    if len(pictures) > max(network.max_pictures, len(post.pictures)):
        raise Refused(f"A post on {network.name} holds up to {network.max_pictures} pictures.")
    alt = post.alt if alt is None else alt.strip()
    changed = post.but(pictures=pictures, shot=shot, alt=alt, checks=None)
    if (changed.pictures, shot, changed.words) == (post.pictures, post.shot, post.words):
        return changed
    return withdrawn(logged(changed, "illustrated", by, now))


def request_rewrite(post: Post, turn: str, *, seen_version: int, by: Member) -> Post:
    """An approval stands until there are new words: the rewrite may yet fail."""
    require_current(post, seen_version=seen_version, by=by)
    if post.live.parts:
        raise Refused(f"Part of post {post.number} is live. To change the rest, use Edit.")
    return post.but(rewriting=turn)


def rewritten(
    post: Post, draft: Draft, instruction: str, *, by: Member | None, now: datetime
) -> Post:
    """`by` asked for it. None when Copydesk's own review did."""
    # Words that close a gap gave a fact for this post, and no way of writing.
    fills_a_gap = len(gaps_in(draft.words.whole)) < len(gaps_in(post.words.whole))
    before, after = post.words.with_extras, draft.words.with_extras
    teaches_nothing = fills_a_gap or (after != before and without_fact_fixes(post, after) == before)
    return _reword(post, draft, "rewritten", by, now).but(
        word_for_word=False,
        brief=brief_to_rewrite(post, instruction),
        learning=post.learning.but(lesson=None if teaches_nothing else instruction or None),
    )


def brief_to_rewrite(post: Post, instruction: str) -> str:
    """Words that were given word for word become a brief too, less what was marked in them."""
    brief = as_brief(post.brief, post) if post.word_for_word else post.brief
    return f"{brief}\n{as_brief(instruction, post)}".strip()


def as_brief(instruction: str, post: Post) -> str:
    """An instruction joins the brief, but "drop the 48 hours" must not vouch for 48 hours."""
    for claim in (problem.text for problem in post.problems if problem.kind == "claim"):
        for words in [claim, *re.findall(r"\d[\d.,]*\d|\d", claim)]:
            instruction = re.sub(rf"(?i)(?<!\d){re.escape(words)}(?!\d)", "…", instruction)
    return instruction


def _reword(post: Post, draft: Draft, action: Action, by: Member | None, now: datetime) -> Post:
    require_open(post)
    live = post.words.messages[: post.live.parts]
    parts = draft.words.messages
    if live and (parts[: len(live)] != live or len(parts) == len(live)):
        it = "The thread" if post.is_thread else "The post"
        raise Refused(
            f"{it} is live up to {post.words.name_of(len(live))}. "
            "Change only what follows, or choose Skip."
        )
    noted = logged(
        post, action, by, now, text_before=post.text, title_before=post.title,
        extras_before=post.extras, was_a_thread=post.is_thread, was_given=post.word_for_word,
    )  # fmt: skip
    # A person's change is not reviewed, so a concern stands while the words that it quotes do.
    standing = [c for c in post.concerns if action != "rewritten" and _applies(c, draft)]
    return withdrawn(noted).but(
        **draft.model_dump(include={"text", "title", "is_thread", "extras", "gloss", "advice"}),
        concerns=[*standing, *draft.concerns],
        verification=draft.verification or post.verification,
        text_version=post.version + 1,
        overridden=(),
        rewriting=None,
        learning=post.learning.but(lesson=None),
        checks=None,
    )


def _applies(concern: str, draft: Draft) -> bool:
    quoted = re.search(r"“(.+?)…?”", concern)
    return not quoted or quotes(quoted[1], draft.words.laid_out)
