"""Changes to whether a post goes out, when, and who posts it."""

import re
from datetime import datetime, timedelta
from typing import Literal

from copydesk.access.members import Member, require_teammate
from copydesk.accounts.records import AccountRef
from copydesk.calendar.dated_words import words_outdated_by_move
from copydesk.calendar.slots import local_time
from copydesk.conversations.places import is_in_a_dm
from copydesk.errors import Refused
from copydesk.posts.changes.common import (
    logged,
    require_control,
    require_may_approve,
    require_open,
    require_poster,
    require_seen,
    withdrawn,
)
from copydesk.posts.post import Change, Post
from copydesk.posts.values import Approval, Assignment, Route

SNOOZE = timedelta(hours=1)
_HAS_MOVED = "the dates have moved. Is it still right?"


def approve(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Schedule the version that the approver saw."""
    require_may_approve(post, by)
    if post.state in ("scheduled", "due", "unknown"):
        raise Refused(f"Post {post.number} is already approved.")
    require_seen(post, seen_version)
    _require_no_problem(post)
    if post.has_passed(now) or post.state == "missed":
        raise Refused(f"The time for post {post.number} has passed. Choose Post now or Move.")
    at = post.at or now + timedelta(minutes=post.minutes_after_approval or 0)
    # The approval answers that question, so it is not asked again if the approval is withdrawn.
    concerns = [concern for concern in post.concerns if not concern.endswith(_HAS_MOVED)]
    return logged(post, "approved", by, now).but(
        state="scheduled", at=at, approval=Approval(by=by.id), rewriting=None, concerns=concerns
    )


def post_now(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_may_approve(post, by)
    if post.state == "due":
        raise Refused(f"Post {post.number} is already due.")
    if post.hold:
        raise Refused(f"Post {post.number} is on hold. Choose Release first.")
    moved = _retime(require_seen(post, seen_version), now)
    if moved.state == "scheduled":
        return logged(moved, "moved", by, now)
    return approve(moved, seen_version=moved.version, by=by, now=now)


def override(post: Post, reason: str, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Approve in spite of its marked claims, on the record."""
    require_may_approve(post, by)
    claims = [p.text for p in require_seen(post, seen_version).open_problems if p.can_be_overridden]
    if not reason.strip():
        raise Refused("Say how you know that this is right.")
    noted = logged(post, "overrode", by, now, note=f"{'; '.join(claims)}: {reason.strip()}")
    vouched = noted.but(overridden=[*post.overridden, *claims])
    return approve(vouched, seen_version=seen_version, by=by, now=now)


def move(post: Post, at: datetime, *, seen_version: int, by: Member, now: datetime) -> Post:
    """The words stay the same, so an approval stands, unless they name a day."""
    require_control(post, by)
    require_seen(post, seen_version)
    if at <= now:
        raise Refused(f"{local_time(at, post.zone)} has passed. Pick a later time.")
    moved = logged(_retime(post, at), "moved", by, now).but(planned_at=None)
    concerns = [f"“{words}”: {_HAS_MOVED}" for words in words_outdated_by_move(post, at, now)]
    if not concerns:
        return moved
    return withdrawn(moved).but(concerns=list(dict.fromkeys([*post.concerns, *concerns])))


def skip(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Allowed while the words are those that were seen, even if the time has changed."""
    require_control(post, by)
    post = _out_of_doubt(post, post.version if post.text_version <= seen_version else seen_version)
    skipped = logged(post, "skipped", by, now).but(state="skipped", hold=None, rewriting=None)
    return skipped.with_delivery(skipped_by=None).with_lesson(None if post.word_for_word else "")


def redirect(post: Post, to: AccountRef, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Give it another account on its network. An approval was for the old one."""
    require_poster(post, by)
    require_seen(post, seen_version)
    if post.account and post.account.id == to.id:
        return post
    if to.network != post.network:
        raise Refused(f"{post.name} is for another network. Ask me for a new version of it.")
    if post.live.parts:
        raise Refused(f"Part of post {post.number} is live, so it stays on its account.")
    return withdrawn(logged(post, "redirected", by, now, note=to.name)).but(
        account=to, unknown_accounts=()
    )


def assign(post: Post, to: Member, *, by: Member, now: datetime) -> Post:
    require_teammate(by, post.owner)
    require_open(post)
    if to.standing == "outsider":
        raise Refused(f"{to.name} is not a person in this workspace.")
    if is_in_a_dm(post.thread) and to.id != post.owner:
        raise Refused("Nobody else can see this conversation. Start the campaign in a channel.")
    if post.state == "due" and to.id != post.poster:
        # The old reminder closes, and a new one mentions the new person.
        post = _retime(post, now)
    decides = by.standing == "approver" or by.id == post.owner or to.id == post.decider
    return logged(post, "assigned", by, now, note=to.id).but(
        assignment=Assignment(to=to.id, decides=decides)
    )


def unassign(post: Post, was: Assignment | None, *, by: Member, now: datetime) -> Post:
    """Hand it back to whoever had it."""
    require_teammate(by, post.owner)
    require_open(post)
    if post.state == "due":
        post = _retime(post, now)
    handed = logged(post, "assigned", by, now, note=was.to if was else post.owner)
    return handed.but(assignment=was)


def snooze(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_poster(post, by)
    if require_seen(post, seen_version).state != "due":
        raise Refused(f"Post {post.number} is not due yet.")
    return logged(_retime(post, now + SNOOZE), "snoozed", by, now)


def mark_posted(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    require_poster(post, by)
    post = _out_of_doubt(post, seen_version)
    if not post.approved_by or post.state == "scheduled":
        raise Refused(f"Post {post.number} is not due yet.")
    if 0 < (part := post.part_in_doubt) < len(post.words.messages):
        stopped = f"I stopped after {post.words.name_of(part)}."
        rest = post.with_live(parts=part).with_delivery(trouble=stopped)
        return _left_to_a_person(rest, by, now)
    return logged(post, "posted", by, now).but(state="posted")


def mark_posted_early(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """Before its time, or during a snooze. That keeps it from going out, as a skip would."""
    if by.id != post.poster:
        require_control(post, by)
    posted = logged(_retime(require_seen(post, seen_version), now), "posted", by, now)
    return posted.but(state="posted", hold=None, route=Route())


def with_link(post: Post, link: str, *, by: Member) -> Post:
    require_poster(post, by)
    # As a browser's address bar shows it.
    if re.match(r"[\w-]+(?:\.[\w-]+)+/", link):
        link = f"https://{link}"
    if link and not re.fullmatch(r"https?://[^\s/<>|]+\.[^\s<>|]{1,1000}", link):
        raise Refused("That is not a link. Paste the post's address, which starts with https://")
    return post.with_live(link=link)


def not_live(post: Post, *, seen_version: int, by: Member, now: datetime) -> Post:
    """A person looked, and it is not there. From here a person posts it."""
    if by.id != post.poster:
        require_control(post, by)
    if post.state != "unknown":
        raise Refused(
            f"Post {post.number} no longer needs that answer. Please read its card again."
        )
    trouble = f"{by.name} found that {post.route.via} did not publish it."
    return _left_to_a_person(
        _out_of_doubt(post, seen_version).with_delivery(trouble=trouble), by, now
    )


def held_back(post: Post, why: Literal["missed", "paused"], now: datetime) -> Post:
    """It did not go out at its time. An approval stands, but it needs a new time."""
    return post.with_delivery(publication=None).but(
        state="missed",
        version=post.version + (post.state == "due"),
        history=(*post.history, Change(action=why, by="", at=now)),
    )


def _left_to_a_person(post: Post, by: Member, now: datetime) -> Post:
    """What is not live comes as a reminder, unless it was skipped while it was in doubt."""
    post = post.but(route=Route())
    if post.delivery.skipped_by:
        return skip(post, seen_version=post.version, by=post.delivery.skipped_by, now=now)
    return logged(_retime(post, now), "moved", by, now)


def _retime(post: Post, at: datetime) -> Post:
    state = "scheduled" if post.approved_by else "draft"
    timed = post.but(at=at, minutes_after_approval=None, planned_at=post.planned_at or post.at)
    return timed.but(state=state, version=post.version + 1)


def _out_of_doubt(post: Post, seen_version: int) -> Post:
    """The post without its publication, if Copydesk has asked a person whether it went out."""
    was_asked = post.state == "unknown" and post.delivery.trouble
    return require_seen(post.with_delivery(publication=None) if was_asked else post, seen_version)


def _require_no_problem(post: Post) -> None:
    if problems := post.open_problems:
        raise Refused(f"Post {post.number} cannot be approved. {problems[0]}")
