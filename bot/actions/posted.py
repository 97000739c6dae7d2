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
from copydesk.text.wording import counted, listed, shortened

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
    if not await asked.may_go_on(
        request,
        f"Mark {counted(len(waiting), 'post')} as posted",
        [f"{post.name}, {post.when}: {link or shortened(post.text, 60)}" for post in waiting],
        waiting,
        warning=_until_the_click(asked, waiting),
    ):
        # A hold can be taken back, and a second copy cannot.
        leaving = [post for post in waiting if _is_leaving(asked, post)]
        now = asked.tx.now
        await save_posts(asked.tx, [changes.hold(p, None, by=asked.by, now=now) for p in leaving])
        return
    await save_posts(asked.tx, marked)


def _is_leaving(asked: Asked, post: Post) -> bool:
    """Whether a service could be sent it before anyone has time to click."""
    is_due = post.state == "scheduled" and post.at and post.at <= asked.tx.now
    return bool(post.delivery.publication or (is_due and post.route.via))


def _until_the_click(asked: Asked, posts: list[Post]) -> str:
    words = []
    if leaving := [post for post in posts if _is_leaving(asked, post)]:
        words.append(f"I am holding {names_of(leaving)}. If you cancel, release the hold too.")
    if sent := [post for post in posts if post.delivery.publication]:
        services = listed(dict.fromkeys(post.route.via for post in sent))
        words.append(f"{services} may already have it, so look for a second copy, live or queued.")
    if any(post.state == "scheduled" and post not in leaving for post in posts):
        words.append("Until you click, it goes out as planned.")
    return " ".join(words) or "Until you click, it counts as not posted."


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
    if post.delivery.publication:
        # This is about all of it, where the card's answer is about the part that is in doubt.
        post = post.but(state="due").with_delivery(publication=None)
    change = changes.mark_posted_early if post.state == "scheduled" else changes.mark_posted
    posted = change(post, seen_version=post.version, by=asked.by, now=asked.tx.now).but(hold=None)
    return changes.with_link(posted, link or post.live.link, by=asked.by)


async def _add_link(asked: Asked, posts: list[Post], link: str) -> None:
    if not link:
        raise Refused(f"I already have {names_of(posts)} as posted.")
    (post,) = posts
    await save_post(asked.tx, changes.with_link(post, link, by=asked.by))
    await asked.note("link", posts)
    await asked.say(f"Post {post.number} now has that link.", about=post.card)
