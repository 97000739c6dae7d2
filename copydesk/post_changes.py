"""A post's life. Each change is a pure function that says why it refuses."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Literal

from copydesk.errors import Refused
from copydesk.fixes import fixes_between, lesson_from_edit
from copydesk.members import Member, require_approver, require_owner_or_approver, require_teammate
from copydesk.places import is_private_talk
from copydesk.posts import Action, Change, Draft, Picture, Post
from copydesk.slots import local_time
from copydesk.wording import quotes

SNOOZE = timedelta(hours=1)
MAX_PICTURES = 4


def approve(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Schedule the version that the approver saw."""
    require_approver(by)
    if post.state in ("scheduled", "due", "unknown"):
        raise Refused(f"Post {post.number} is already approved.")
    _require_seen(post, seen_version)
    _require_no_problem(post)
    if post.has_passed(now) or post.state == "missed":
        raise Refused(f"The time for post {post.number} has passed. Choose Post now or Move.")
    at = post.at or now + timedelta(minutes=post.minutes_after_approval or 0)
    return _log(post, "approved", by, now).but(
        state="scheduled", at=at, approved_by=by.id, rewriting=None
    )


def post_now(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_approver(by)
    if post.state == "due":
        raise Refused(f"Post {post.number} is already due.")
    moved = _retime(_require_seen(post, seen_version), now)
    if moved.state == "scheduled":
        return _log(moved, "moved", by, now)
    return approve(moved, seen_version=moved.version, by=by, now=now)


def override(post: Post, reason: str, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Approve in spite of its marked claims, on the record."""
    require_approver(by)
    claims = [
        p.text for p in _require_seen(post, seen_version).open_problems if p.can_be_overridden
    ]
    if not reason.strip():
        raise Refused("Say how you know that this is right.")
    logged = _log(post, "overrode", by, now, note=f"{'; '.join(claims)}: {reason.strip()}")
    vouched = logged.but(overridden=[*post.overridden, *claims])
    return approve(vouched, seen_version=seen_version, by=by, now=now)


def edit(
    post: Post, text: str, title: str, *, seen_version: int, by: Member, now: datetime
) -> Post:
    require_teammate(by, post.owner)
    _require_open(post)
    if post.text_version > seen_version:
        raise Refused(
            "The words changed while you were editing. Copy yours, close this, and read the card."
        )
    if not text.strip():
        raise Refused("A post cannot be empty. To drop it, choose Skip.")
    if (text, title) == (post.text, post.title):
        return post
    edited = _reword(post, Draft(text=text, title=title), "edited", by, now)
    before, after = post.words.whole, edited.words.whole
    fixes = [fix for fix in post.fixes if fix[0] not in after] + fixes_between(before, after)
    lesson = None if post.word_for_word else lesson_from_edit(before, after)
    return edited.but(fixes=fixes, lesson=lesson)


def restore(post: Post, position: int, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Go back to the words that a change in its history replaced."""
    require_current(post, seen_version=seen_version, by=by)
    earlier = post.history[position]
    return _reword(
        post, Draft(text=earlier.text_before, title=earlier.title_before), "restored", by, now
    )


def illustrate(
    post: Post, pictures: Sequence[Picture], shot: str, *, by: Member, now: datetime
) -> Post:
    """What a post shows, or is to show, is approved with its words."""
    require_teammate(by, post.owner)
    _require_open(post)
    if len(pictures) > MAX_PICTURES:
        raise Refused(f"A post holds up to {MAX_PICTURES} pictures.")
    changed = post.but(pictures=pictures, shot=shot, is_checked=False)
    if (changed.pictures, shot) == (post.pictures, post.shot):
        return changed
    return withdrawn(_log(changed, "illustrated", by, now))


def withdrawn(post: Post) -> Post:
    """A draft again, in a new version."""
    # A wait that counted from the old approval counts afresh from the next.
    at = post.at if post.minutes_after_approval is None else None
    state = "missed" if post.state == "missed" and at else "draft"
    return post.but(state=state, approved_by=None, at=at, trouble="", version=post.version + 1)


def request_rewrite(post: Post, turn: str, *, seen_version: int, by: Member) -> Post:
    """An approval stands until there are new words: the rewrite may yet fail."""
    require_current(post, seen_version=seen_version, by=by)
    return post.but(rewriting=turn)


def rewritten(post: Post, draft: Draft, instruction: str, *, by: Member, now: datetime) -> Post:
    return _reword(post, draft, "rewritten", by, now).but(
        word_for_word=False,
        brief=f"{post.brief}\n{as_brief(instruction, post)}".strip(),
        lesson=instruction or None,
    )


def as_brief(instruction: str, post: Post) -> str:
    """An instruction joins the brief, but "drop the 48 hours" must not vouch for 48 hours."""
    for claim in (problem.text for problem in post.problems if problem.kind == "claim"):
        for words in [claim, *re.findall(r"\d[\d.,]*\d|\d", claim)]:
            instruction = re.sub(rf"(?i)(?<!\d){re.escape(words)}(?!\d)", "…", instruction)
    return instruction


def move(post: Post, at: datetime, *, seen_version: int, by: Member, now: datetime) -> Post:
    """The words stay the same, so an approval stands."""
    _require_control(post, by)
    _require_seen(post, seen_version)
    if at <= now:
        raise Refused(f"{local_time(at, post.zone)} has passed. Pick a later time.")
    return _log(_retime(post, at), "moved", by, now)


def skip(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    _require_control(post, by)
    post = _out_of_doubt(post, seen_version)
    return _log(post, "skipped", by, now).but(
        state="skipped", rewriting=None, lesson=None if post.word_for_word else ""
    )


def assign(post: Post, to: Member, *, by: Member, now: datetime) -> Post:
    require_teammate(by, post.owner)
    _require_open(post)
    if to.standing == "outsider":
        raise Refused(f"{to.name} is not a person in this workspace.")
    if is_private_talk(post.thread) and to.id != post.owner:
        raise Refused("Nobody else can see this conversation. Start the campaign in a channel.")
    if post.state == "due" and to.id != post.poster:
        # The old reminder closes, and a new one mentions the new person.
        post = _retime(post, now)
    return _log(post, "assigned", by, now, note=to.id).but(assignee=to.id)


def snooze(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_poster(post, by)
    if _require_seen(post, seen_version).state != "due":
        raise Refused(f"Post {post.number} is not due yet.")
    return _log(_retime(post, now + SNOOZE), "snoozed", by, now)


def mark_posted(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_poster(post, by)
    post = _out_of_doubt(post, seen_version)
    if not post.approved_by or post.state == "scheduled":
        raise Refused(f"Post {post.number} is not due yet.")
    return _log(post, "posted", by, now).but(state="posted")


def with_link(post: Post, link: str, *, by: Member) -> Post:
    require_poster(post, by)
    if link and not re.fullmatch(r"https?://[^\s/<>|]+\.[^\s<>|]{1,1000}", link):
        raise Refused("That is not a link. Paste the post's address, which starts with https://")
    return post.but(link=link)


def not_live(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """A person looked, and it is not there. From here a person posts it."""
    _require_control(post, by)
    if post.state != "unknown":
        raise Refused(f"Post {post.number} is no longer in doubt. Please read its card again.")
    again = _log(_retime(_out_of_doubt(post, seen_version), now), "moved", by, now)
    return again.but(via="", trouble=f"{by.name} found that {post.via} did not publish it.")


def held_back(post: Post, why: Literal["missed", "paused"], now: datetime) -> Post:
    """It did not go out at its time. An approval stands, but it needs a new time."""
    return post.but(
        state="missed",
        publication=None,
        version=post.version + (post.state == "due"),
        history=(*post.history, Change(action=why, by="", at=now)),
    )


def require_poster(post: Post, by: Member) -> None:
    require_teammate(by, by.id if by.id == post.assignee else post.owner)


def require_current(post: Post, *, seen_version: int, by: Member) -> None:
    require_poster(post, by)
    _require_seen(post, seen_version)


def _reword(post: Post, draft: Draft, action: Action, by: Member, now: datetime) -> Post:
    logged = _log(post, action, by, now, text_before=post.text, title_before=post.title)
    # A person's change is not reviewed, so a concern stands while the words that it quotes do.
    standing = [c for c in post.concerns if action != "rewritten" and _applies(c, draft)]
    return withdrawn(logged).but(
        **draft.model_dump(include={"text", "title", "gloss", "advice"}),
        concerns=[*standing, *draft.concerns],
        text_version=post.version + 1,
        overridden=(),
        rewriting=None,
        lesson=None,
        is_checked=False,
    )


def _applies(concern: str, draft: Draft) -> bool:
    quoted = re.search(r"“(.+?)…?”", concern)
    return not quoted or quotes(quoted[1], draft.words.whole)


def _retime(post: Post, at: datetime) -> Post:
    state = "scheduled" if post.approved_by else "draft"
    return post.but(at=at, minutes_after_approval=None, state=state, version=post.version + 1)


def _log(post: Post, action: Action, by: Member, now: datetime, **details: str) -> Post:
    change = Change.model_validate({"action": action, "by": by.id, "at": now, **details})
    return post.but(history=(*post.history, change))


def _require_open(post: Post) -> None:
    if post.is_closed:
        raise Refused(f"Post {post.number} was already {post.state}.")
    if post.publication:
        raise Refused(f"Post {post.number} has gone to {post.via}, so it cannot be changed now.")


def _out_of_doubt(post: Post, seen_version: int) -> Post:
    """A person may settle a publication once Copydesk has stopped trying and has asked."""
    was_asked = post.state == "unknown" and post.trouble
    return _require_seen(post.but(publication=None) if was_asked else post, seen_version)


def _require_seen(post: Post, seen_version: int) -> Post:
    _require_open(post)
    if post.version != seen_version:
        raise Refused(f"Post {post.number} changed after you saw it. Please read its card again.")
    return post


def _require_no_problem(post: Post) -> None:
    if problems := post.open_problems:
        raise Refused(f"Post {post.number} cannot be approved. {problems[0]}")


def _require_control(post: Post, by: Member) -> None:
    require_poster(post, by)
    if post.approved_by and by.id != post.assignee:
        require_owner_or_approver(by, post.owner)
