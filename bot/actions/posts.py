"""Requests about existing posts. Rewrites, moves and holds have modules of their own."""

from dataclasses import replace

from bot.actions.asked import Asked, names_of
from bot.actions.finding import open_posts_meant, posts_meant
from bot.actions.handlers import handler
from copydesk.access.members import Member, require_teammate
from copydesk.access.visibility import require_can_see
from copydesk.errors import Question, Refused
from copydesk.outbox.views import Choice, Notice, tell
from copydesk.posts import changes
from copydesk.posts.pictures import with_new_pictures
from copydesk.posts.post import Post
from copydesk.posts.saving import save_post, save_posts, thread_posts
from copydesk.posts.selection import selected
from copydesk.requests import AboutPosts, Assign, Attach, RecordResults, Skip, Unskip
from copydesk.text.wording import counted, shortened
from scheduler.publishing import outcomes

_RESULTS = 300


@handler
async def skip(asked: Asked, request: Skip) -> None:
    tx, posts = asked.tx, await open_posts_meant(asked, request)
    for post in posts:
        changes.skip(
            post.with_delivery(publication=None), seen_version=post.version, by=asked.by, now=tx.now
        )
    if await asked.may_change(request, "Skip", posts, "Until you click, they go out as planned."):
        remarks = [
            remark
            for post in posts
            for remark in await outcomes.skip_post(
                tx, post.id, seen_version=post.version, by=asked.by
            )
        ]
        await asked.note("skip", posts)
        await asked.say(" ".join(remarks) or f"I skipped {names_of(posts)}.")


@handler
async def unskip(asked: Asked, request: Unskip) -> None:
    posts = await posts_meant(asked, request)
    posts = posts if request.posts else [post for post in posts if post.state == "skipped"]
    if not posts:
        raise Refused("None of those was skipped.")
    await save_posts(asked.tx, [changes.unskip(p, by=asked.by, now=asked.tx.now) for p in posts])
    await asked.note("unskip", posts)
    await asked.say(f"I brought back {names_of(posts)}, for approval.")


@handler
async def assign(asked: Asked, request: Assign) -> None:
    tx, to = asked.tx, _person(asked, request.to)
    posts = await open_posts_meant(asked, request)
    posts = [post for post in posts if not post.delivery.publication] or posts
    assigned = [changes.assign(post, to, by=asked.by, now=tx.now) for post in posts]
    await require_can_see(tx, posts[0].thread, to)
    is_due = any(post.state == "due" for post in posts)
    warning = f"For a post that is due, {to.name} gets a new reminder at once." * is_due
    if not await asked.may_change(request, "Assign", posts, warning):
        return
    await save_posts(tx, assigned)
    words = (
        f"You now look after {counted(len(posts), 'post')} here: {names_of(posts)}. "
        "I will remind you of any that I do not publish."
    )
    # Slack tells nobody of a mention that an edit adds, so this is a message of its own.
    told = replace(asked, id=f"{asked.id}:assigned")
    await tell(tx, asked.thread, Notice(id=told.id, text=words, mentions=[to.id]))
    await told.note("assign", posts)


def _person(asked: Asked, name: str) -> Member:
    name = name.lstrip("@").casefold()
    if name == "me":
        # Someone else may click its preview.
        return asked.previewed.said.by if asked.previewed else asked.by
    named = asked.material.named
    fitting = [person for person in named if name and name in person.name.casefold()] or named
    if len(fitting) != 1:
        raise Question("Who should have them? Mention one person with @.")
    return fitting[0]


@handler
async def attach(asked: Asked, request: Attach) -> None:
    tx, pictures = asked.tx, asked.material.pictures
    if not pictures:
        raise Refused("I see no picture. Send it in the same message as the post's number.")
    posts = [post for post in await thread_posts(tx, asked.thread) if not post.is_closed]
    if request.post:
        posts = await posts_meant(asked, AboutPosts(kind="attach", posts=[request.post]))
    if len(posts) != 1:
        raise Question("Which post is that for?", *(f"Post {post.number}" for post in posts[:5]))
    (post,) = posts
    if len(pictures) < len(set(request.replaces)):
        raise Refused(
            f"I have {counted(len(pictures), 'picture')} to replace {len(set(request.replaces))}, "
            f"so post {post.number} keeps the pictures that it had."
        )
    planned = "" if post.pictures else post.alt
    alts = [asked.cut(request.alt_text) if request.alt_text else planned]
    alts += map(asked.cut, request.other_alt_texts)
    if len(alts) > len(pictures):
        raise Refused(
            f"I have {counted(len(pictures), 'picture')} for {len(alts)} alt texts, so I changed "
            "nothing. Send them again together."
        )
    described = with_new_pictures(post, pictures, alts, in_place_of=request.replaces)
    changed = changes.illustrate(post, described, post.shot, by=asked.by, now=tx.now)
    what = "Replace a picture of" if request.replaces else "Add a picture to"
    if await asked.may_change(request, what, posts, "It needs approval again."):
        await save_post(tx, changed)
        await asked.note("attach", posts)
        done = "Replaced on" if request.replaces else "Attached to"
        again = " It needs approval again." * bool(post.approved_by)
        await asked.say(f"{done} post {post.number}.{again}", about=post.card)


@handler
async def record_results(asked: Asked, request: RecordResults) -> None:
    number = AboutPosts(kind="results", posts=[request.post])
    (post,) = selected(await thread_posts(asked.tx, asked.thread), number)
    if post.approved_by and post.state in ("due", "missed", "unknown"):
        await _ask_if_posted(asked, post)
        return
    if post.state != "posted":
        raise Refused(f"I keep results for posts that went out, and post {post.number} has not.")
    require_teammate(asked.by, post.owner)
    results = asked.cut(request.results)
    if len(results) > _RESULTS:
        raise Refused(
            f"I keep up to {_RESULTS} characters of results for a post. Send the figures."
        )
    await save_post(asked.tx, post.with_live(results=results))
    await asked.note("results", [post])
    noted = f"Noted for post {post.number}: “{shortened(results, 100)}”. Later plans can use it."
    if not post.takes_typed_figures or post.live.measured("hand"):
        await asked.say(noted)
        return
    form = Choice(label="Add figures", verb="figures", subject=post.id, seen=str(post.version))
    await asked.say(f"{noted} Reports count only what is entered with Add figures.", form)


async def _ask_if_posted(asked: Asked, post: Post) -> None:
    """A person who says that it went out, or how it did, has probably not answered its reminder."""
    posted = Choice(label="Posted", verb="posted", subject=post.id, seen=str(post.version))
    await asked.say(
        f"Post {post.number} is not marked as posted yet, which takes a click. "
        "Its card then takes the link and the figures.",
        *[posted] * (not post.delivery.publication),
        about=post.card,
    )
