"""Someone says that they have posted a post by hand, or gives its address."""

from bot.actions.asked import Asked, names_of
from bot.actions.finding import posts_meant
from bot.actions.handlers import handler
from copydesk.errors import Question, Refused
from copydesk.posts import changes
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post, save_posts
from copydesk.requests import MarkPosted
from copydesk.text.passages import quoted_from
from copydesk.text.wording import counted, shortened

_CHOICES = 4


@handler
async def mark_posted(asked: Asked, request: MarkPosted) -> None:
    """Nothing reopens a posted post, so a reading alone never closes one."""
    link = _link_in(asked, request.link)
    posts = await _meant(asked, request)
    if not (waiting := [post for post in posts if post.state != "posted"]):
        await _add_link(asked, posts, link)
        return
    marked = [_as_posted(asked, post, link) for post in waiting]
    is_early = any(post.state == "scheduled" for post in waiting)
    if not await asked.may_go_on(
        request,
        f"Mark {counted(len(waiting), 'post')} as posted",
        [f"{post.name}, {post.when}: {link or shortened(post.text, 60)}" for post in waiting],
        [f"{post.id}@{post.version}" for post in waiting],
        warning="Until you click, it goes out as planned."
        if is_early
        else "Until you click, it counts as not posted.",
    ):
        return
    await save_posts(asked.tx, marked)


async def _meant(asked: Asked, request: MarkPosted) -> list[Post]:
    posts = await posts_meant(asked, request)
    if not request.posts:
        awaited = [p for p in posts if p.state in ("due", "unknown")]
        late = [p for p in posts if p.needs_a_new_time]
        unlinked = [p for p in posts if p.state == "posted" and request.link and not p.live.link]
        posts = awaited or [*late, *unlinked] or [p for p in posts if not p.is_closed] or posts
    is_plain = request.posts or all(post.state in ("due", "unknown") for post in posts)
    if len(posts) > 1 and (request.link or not is_plain):
        which = "Which post is that the link of?" if request.link else "Which one did you post?"
        raise Question(which, *(f"Post {post.number}" for post in posts[:_CHOICES]))
    return posts


def _link_in(asked: Asked, link: str) -> str:
    """Only an address that the author typed is kept."""
    typed = link and quoted_from(link, asked.own_words or [asked.said.text])
    if typed is None:
        raise Refused("I could not find that link in your message. Please send it again.")
    return typed


def _as_posted(asked: Asked, post: Post, link: str) -> Post:
    if not (post.approved_by or post.is_closed):
        raise Refused(
            f"Post {post.number} is not approved, so I cannot count it as posted. "
            "Have it approved and tell me again, or skip it."
        )
    change = changes.mark_posted_early if post.state == "scheduled" else changes.mark_posted
    posted = change(post, seen_version=post.version, by=asked.by, now=asked.tx.now)
    return changes.with_link(posted, link or post.live.link, by=asked.by)


async def _add_link(asked: Asked, posts: list[Post], link: str) -> None:
    if not link:
        raise Refused(f"I already have {names_of(posts)} as posted.")
    (post,) = posts
    await save_post(asked.tx, changes.with_link(post, link, by=asked.by))
    await asked.note("link", posts)
    await asked.say(f"Post {post.number} now has that link.", about=post.card)
