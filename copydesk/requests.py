"""Everything that a person can ask for in words.

A model fills these in, and reads each docstring and description. Approving, posting now and
resuming are not here: they take a click or an exact command.
"""

from typing import TYPE_CHECKING, Annotated, Literal, Union

from pydantic import AfterValidator, Field, WithJsonSchema

from copydesk.calendar.days import Day, Direction
from copydesk.calendar.when import Clock, When, Zone
from copydesk.networks import NETWORK_BY_NAME, NETWORKS
from copydesk.store import Value
from copydesk.text.extras import Extra
from copydesk.text.passages import Passage


def _network_id(name: str) -> str:
    by_name = {network.name.lower(): network for network in NETWORKS.values()} | NETWORK_BY_NAME
    if name.lower() not in by_name:
        raise ValueError("is not a network that Copydesk writes for")
    return by_name[name.lower()].id


Network = Annotated[
    str,
    AfterValidator(_network_id),
    WithJsonSchema({"type": "string", "enum": [network.name for network in NETWORKS.values()]}),
]
Networks = Annotated[tuple[Network, ...], AfterValidator(lambda ids: tuple(dict.fromkeys(ids)))]
Count = Annotated[int, Field(ge=0, le=100_000)]
Language = Annotated[
    str, Field(description="In English, only if the author names one to write in.")
]
AccountNames = Annotated[
    tuple[str, ...],
    Field(
        description="Only if the author says whose account: “from the founder's profile”, “on both "
        "LinkedIn pages”. Each as the list of accounts has it, or the author's words if none fits."
    ),
]
ExtrasWanted = Annotated[
    tuple[Extra, ...],
    Field(
        description="What is to be written beside each post's own text: “slides” for a carousel, "
        "“script” for a reel or video that is yet to be made, and a “first comment” if anything "
        "is to go in the comments or a reply. If only some posts get one, use groups."
    ),
]
ExtrasAdded = Annotated[
    tuple[Extra, ...],
    Field(description="“Make it a carousel” adds slides, and “link in the comments” a comment."),
]


class BaseRequest(Value):
    # Here, so that it comes first in each request, where a model chooses it before the rest.
    kind: str


class Group(Value):
    """Some of the posts, which differ from the others. What is empty follows the request."""

    networks: Networks = ()
    accounts: AccountNames = ()
    count: Count | None = None
    when: When | None = None
    about: str = Field("", description="What these are for, if that was said: “teaser”.")
    language: Language = ""
    as_threads: bool = False
    extras: ExtrasWanted = ()


class Write(BaseRequest):
    """Write new copy: one post, a few, or a campaign from a vague idea.

    An email, a newsletter's blurb or issue, and an article or blog post each count as a post, on
    the network Email, Newsletter or Article. A LinkedIn article is an Article. A post that only
    promotes or draws on one of these is not one.
    """

    kind: Literal["write"] = "write"
    title: str = Field(
        "", description="The subject in at most six words, in the author's language."
    )
    count: Count | None = Field(
        None,
        description="How many new posts in all, if the author said. “A tweet” is 1, and so is one "
        "thread or carousel. Null if it is open, or follows from the dates.",
    )
    networks: Networks = Field((), description="Where to post. Not networks that are the subject.")
    accounts: AccountNames = ()
    when: When | None = Field(None, description="Null if that is left to the team.")
    groups: tuple[Group, ...] = Field(
        (),
        description="Only where posts differ: “3 on X and 2 on LinkedIn”, “LinkedIn on Mondays, X "
        "on Thursdays”, “Tue at 9 and Thu at 5”. Together they cover every post.",
    )
    launch: Day | None = Field(
        None,
        description="The day of the launch or event that the posts lead up to or announce. The "
        "manager places teasers and follow-ups around it, unless `when` gives the days. A single "
        "post goes out on this day, so leave it null if readers need that post's news ahead: an "
        "event to come to, a price change, a closure.",
    )
    as_threads: bool = Field(False, description="Each post is a thread of several parts.")
    extras: ExtrasWanted = ()
    with_pictures: bool = Field(False, description="Pictures are to be made.")
    language: Language = ""
    options: int | None = Field(
        None, ge=0, le=100, description="How many alternatives for one post, to pick from."
    )
    from_post: int | None = Field(
        None, description="The post that this is a version of, or that the options are for."
    )
    count_is_total: bool = Field(
        False, description="“Make it 6”: it counts this thread's posts too."
    )
    left_out: tuple[str, ...] = Field(
        (),
        description="Everything else that is asked for and that no field here can hold: "
        "“Pinterest”, “a press release”.",
    )


class PostExactly(BaseRequest):
    """Schedule words that the author wrote out, unchanged: “post this on X: …”, “word for word”."""

    kind: Literal["post_exactly"] = "post_exactly"
    networks: Networks = ()
    accounts: AccountNames = ()
    when: When | None = None
    words: Passage
    first_comment: Passage | None = Field(
        None, description="Words given for its first comment. `words` must end before them."
    )


class SeriesPost(Value):
    """One post of each instalment, or for each new article. A bare “thread” is on X."""

    network: Network | None = None
    account: str = Field("", description="Only if the author says whose, as the list has it.")
    as_thread: bool = False
    extras: tuple[Extra, ...] = ()
    with_picture: bool = False
    language: Language = ""


class StartSeries(BaseRequest):
    """Keep new posts coming on a theme, each drafted a few days ahead: “a tip every Friday, keep
    it going”, “from now on”, “a weekly series”, or a repeating day with no count and no end.

    A stated number of posts or of weeks is `write`. Networks on different days are a series each.
    """

    kind: Literal["start_series"] = "start_series"
    title: str = Field("", description="The theme in at most six words, in the author's language.")
    posts: tuple[SeriesPost, ...] = ()
    when: When | None = None


class RepeatPost(BaseRequest):
    """Send the same words again and again: “repeat this post every quarter”."""

    kind: Literal["repeat_post"] = "repeat_post"
    post: int | None = Field(None, description="Its number, if it is written.")
    words: Passage | None = Field(None, description="If the author writes them out instead.")
    networks: Networks = ()
    accounts: AccountNames = ()
    when: When | None = Field(None, description="Quarterly is every month, with interval 3.")


class WatchFeed(BaseRequest):
    """Draft posts whenever a blog, podcast or other RSS or Atom feed has something new."""

    kind: Literal["watch_feed"] = "watch_feed"
    title: str = Field("", description="What is watched, in at most six words.")
    address: str = Field("", description="Of the feed or its site, copied. Empty if none is given.")
    posts: tuple[SeriesPost, ...] = ()
    when: When | None = Field(None, description="Only if its posts keep to some days or a time.")


class AboutSeries(BaseRequest):
    series: str = Field("", description="Its name, copied from the list of series and feeds.")


class ChangeSeries(AboutSeries):
    """Change a series, a repeated post or a watched feed from now on. Give only what changes."""

    kind: Literal["change_series"] = "change_series"
    when: When | None = Field(None, description="Its weekdays and times replace all the old ones.")
    posts: tuple[SeriesPost, ...] = Field(
        (), description="If networks, accounts or forms change: all that it has from now on."
    )
    content: bool = Field(False, description="It changes the theme, the facts or the style.")
    title: str = Field("", description="A new name, if it is renamed or its theme is replaced.")
    address: str = Field("", description="A feed's new address, copied.")


class SteerSeries(AboutSeries):
    """Hold, resume or end a series, a repeated post or a watched feed.

    Pausing one of these is “hold”, and not the request `pause`. Stopping it for good is “end”.
    """

    kind: Literal["steer_series"] = "steer_series"
    to: Literal["hold", "resume", "end", "skip the next", "draft the next now"] = "hold"
    until: Day | None = Field(None, description="For a hold: the day on which it goes on.")


class ShowSeries(BaseRequest):
    """List the series, repeated posts and watched feeds, with their buttons."""

    kind: Literal["show_series"] = "show_series"


class Research(BaseRequest):
    """Look something up or compare things, and report. No posts."""

    kind: Literal["research"] = "research"
    title: str = Field("", description="The subject in at most six words.")


class PlannedPostChange(Value):
    number: int
    drop: bool = False
    network: Network | None = None
    account: str = Field("", description="Its new account, as the list of accounts has it.")
    when: When | None = None
    as_thread: bool | None = None
    add_extras: ExtrasAdded = ()
    drop_extras: tuple[Extra, ...] = ()


class ChangePlan(BaseRequest):
    """Change the plan that is waiting or being made, or answer its questions.

    One request holds all of a message's changes to the plan. Give only what changes.
    """

    kind: Literal["change_plan"] = "change_plan"
    count: Count | None = Field(None, description="The new total. 0 for only the research.")
    add_networks: Networks = ()
    drop_networks: Networks = Field((), description="Their posts go to the networks that remain.")
    accounts: tuple[str, ...] = Field(
        (),
        description="As the list of accounts has them. They share the posts on their networks.",
    )
    when: When | None = Field(None, description="Its weekdays and times replace all the old ones.")
    later_by_days: int | None = Field(
        None, ge=-366, le=366, description="Shifts the whole plan. Negative for earlier."
    )
    launch: Day | None = Field(None, description="A new launch day. The posts move with it.")
    groups: tuple[Group, ...] = Field(
        (), description="A new split of all the posts between networks or days."
    )
    posts: tuple[PlannedPostChange, ...] = Field((), description="Changes to single posts.")
    extra_posts: tuple[Group, ...] = Field(
        (), description="Posts to add that have their own network, day or purpose. Not in `count`."
    )
    content: bool = Field(
        False,
        description="It gives facts or answers, or changes an angle, the audience, the web "
        "searches or how the posts are written: tone, length, hashtags.",
    )
    language: Language = ""
    as_threads: bool | None = None
    add_extras: ExtrasAdded = ()
    drop_extras: tuple[Extra, ...] = ()
    with_pictures: bool | None = None


class AboutPosts(BaseRequest):
    posts: tuple[int, ...] = Field(
        (), description="Their numbers. Empty for all that fit the rest."
    )
    networks: Networks = Field((), description="Only the posts on these.")
    except_posts: tuple[int, ...] = ()
    except_networks: Networks = ()
    campaign: str = Field("", description="Its name, copied, if it is not this thread's.")


class Rewrite(AboutPosts):
    """Change the words of posts that are written: shorter, another tone, a typo, a link, redo.

    Also their slides, script or first comment, and their form.
    """

    kind: Literal["rewrite"] = "rewrite"
    instruction: str = Field(
        "",
        description="The author's words that say what to change in these posts, copied as one "
        "unbroken piece. They may come from an earlier message.",
    )
    language: Language = ""
    as_threads: bool | None = Field(None, description="Only if they become threads, or cease to.")
    add_extras: ExtrasAdded = ()
    drop_extras: tuple[Extra, ...] = ()


class Move(AboutPosts):
    """Give written posts another day or time. Several posts keep their spacing."""

    kind: Literal["move"] = "move"
    to: Day | None = Field(None, description="The new day of the launch, or of the first of them.")
    time: Clock | None = None
    zone: Zone = ""
    direction: Direction | None = Field(None, description="If it was said. “Push back” is later.")
    by_days: int = Field(0, ge=-2000, le=2000, description="A week is 7. Negative for earlier.")
    by_months: int = Field(0, ge=-60, le=60)
    by_business_days: int = Field(0, ge=-500, le=500)
    by_minutes: int = Field(0, ge=-10_000, le=10_000)
    launch: bool = Field(False, description="The launch itself moves, and its posts with it.")


class Swap(BaseRequest):
    """Exchange the times of two written posts."""

    kind: Literal["swap"] = "swap"
    first: int
    second: int


class Hold(AboutPosts):
    """Keep some posts, a network or a campaign from going out for now. They keep their approval."""

    kind: Literal["hold"] = "hold"
    until: Day | None = Field(None, description="The day on which they may go out again.")
    time: Clock | None = Field(None, description="The time on that day, if one was said.")
    every_campaign: bool = Field(False, description="On these networks, in all campaigns.")


class Release(AboutPosts):
    """End a hold."""

    kind: Literal["release"] = "release"
    every_campaign: bool = False


class Skip(AboutPosts):
    """Drop whole posts for good. Dropping words from a post is a rewrite."""

    kind: Literal["skip"] = "skip"


class Unskip(AboutPosts):
    """Bring back posts that were skipped."""

    kind: Literal["unskip"] = "unskip"


class Assign(AboutPosts):
    """Choose who posts them by hand and gets their reminders."""

    kind: Literal["assign"] = "assign"
    to: str = Field("", description="The person's name as the message has it, or “me”.")


class ChangeAccount(AboutPosts):
    """Send written posts from another account on the same network."""

    kind: Literal["change_account"] = "change_account"
    to: str = Field(
        description="As the list of accounts has it, or the author's words if none fits."
    )


class ShowAccounts(BaseRequest):
    """Show the brand's accounts, with buttons to add, change or remove one and to track links."""

    kind: Literal["show_accounts"] = "show_accounts"


class Attach(BaseRequest):
    """Put the attached pictures on a post that is written."""

    kind: Literal["attach"] = "attach"
    post: int | None = None
    alt_text: Passage | None = Field(None, description="Of the first attached picture.")
    other_alt_texts: tuple[Passage, ...] = Field((), description="Of the others, in order.")
    replaces: tuple[int, ...] = Field(
        (),
        description="If they take the place of pictures that it has: those pictures' numbers, "
        "from 1. “Use this one instead” is [1].",
    )


class Pause(BaseRequest):
    """The emergency brake: nothing at all is to go out, in any campaign, until further notice."""

    kind: Literal["pause"] = "pause"
    brand: str = Field(
        "",
        description="Only if the author limits it to one brand or client: its name, or “this” for "
        "the brand of this thread. Left empty, every brand is paused.",
    )


class StopWriting(BaseRequest):
    """Stop the work that is under way in this thread."""

    kind: Literal["stop_writing"] = "stop_writing"


class Finish(BaseRequest):
    """Write the posts that are missing because the work was stopped."""

    kind: Literal["finish"] = "finish"


class Teach(BaseRequest):
    """Keep something in the brand kit for all later work, also when it is said in passing.

    That is a fact, the voice or audience, a banned word, an example post, a reviewer, a network's
    limit, or a pasted guide. News that one has changed is kept too: “the price is now $59”. It is
    sorted later, and what it replaces is found then. A spec sheet or a price list that is pasted
    beside a brief is kept. Facts that the brief itself tells, and wishes about only these posts,
    are not for the kit.
    """

    kind: Literal["teach"] = "teach"
    words: Passage | None = Field(
        None,
        description="Null if the message asks for nothing else. Otherwise all that is to be kept, "
        "with words such as “never say”. It may be in an earlier message.",
    )
    from_files: bool = Field(
        False, description="The attached files, or the forward, are to be kept: a guide, specs."
    )
    from_links: bool = Field(
        False, description="The pages at the message's addresses are to be read and kept."
    )
    only_this_channel: bool = False


class Forget(BaseRequest):
    """Take something out of the brand kit, or allow a banned word again."""

    kind: Literal["forget"] = "forget"
    about: str = Field(description="What to forget, in a few of the author's words.")


class ShowKit(BaseRequest):
    """Show the brand kit, or what it has on a subject."""

    kind: Literal["show_kit"] = "show_kit"
    about: str = Field("", description="One to three words, or empty for all of it.")


class ListPosts(BaseRequest):
    """List posts: what is going out or went out, or what is waiting. Code makes the list.

    Posted ones come with their figures, so this also answers how this thread's campaign went.
    """

    kind: Literal["list_posts"] = "list_posts"
    start: Day | None = Field(None, description="“Next week” starts on its Monday. Null: from now.")
    end: Day | None = Field(None, description="The last day. For one day, the same as start.")
    networks: Networks = ()
    only: Literal["unapproved", "approved", "on hold", "posted", "skipped", "mine"] | None = Field(
        None, description="Null for what is going out or coming up, which takes in drafts."
    )
    only_this_campaign: bool = False


class ImportCalendar(BaseRequest):
    """Import the attached calendar of posts. With no file: review what was imported elsewhere."""

    kind: Literal["import_calendar"] = "import_calendar"
    network: Network | None = None
    zone: Zone = ""
    date_order: Literal["day first", "month first"] | None = None


class Export(AboutPosts):
    """Send the calendar as a file. Spreadsheets take csv, and calendar apps ics."""

    kind: Literal["export"] = "export"
    format: Literal["csv", "ics", "json", "buffer"] = "csv"


class MarkPosted(AboutPosts):
    """Someone has published written posts by hand: “I posted it”, “2 is live, here's the link”,
    “done” after a reminder. Also the address of one that is already posted.

    It is not a wish to publish, or a promise to. Posts with different links are a request each.
    """

    kind: Literal["mark_posted"] = "mark_posted"
    link: str = Field("", description="The live post's address, copied, if the message has it.")


class RecordResults(BaseRequest):
    """Note how a post that went out has done."""

    kind: Literal["record_results"] = "record_results"
    post: int
    results: Passage


class WhatWorked(BaseRequest):
    """Report how the brand's published posts did, across all its campaigns: the best and worst, and
    which accounts, hours, formats and angles do better. Code works it out. With no days given, it
    takes the last 30.
    """

    kind: Literal["what_worked"] = "what_worked"
    period: Literal["week", "month", "quarter", "year"] | None = Field(
        None, description="For “last month”, “this quarter” and the like."
    )
    ago: int = Field(0, ge=0, le=60, description="With period: 0 is this one, and 1 the last.")
    last_days: int | None = Field(None, ge=1, le=2000, description="“The past six weeks” is 42.")
    start: Day | None = Field(None, description="Only for named days or months: “since 3 May”.")
    end: Day | None = Field(None, description="“In March” has March as both start and end.")
    networks: Networks = ()


class WeeklyReport(BaseRequest):
    """Turn the report that comes every Monday off, or on in this channel."""

    kind: Literal["weekly_report"] = "weekly_report"
    on: bool = True


class Undo(BaseRequest):
    """Take back what the last request did, or decline the preview that it brought."""

    kind: Literal["undo"] = "undo"


class Ask(BaseRequest):
    """A question, or a wish for an opinion or for ideas. It gets an answer and changes nothing."""

    kind: Literal["ask"] = "ask"
    wants: Literal["answer", "ideas", "critique"] = Field(
        "answer",
        description="“ideas”: things to post about, hooks or angles, with no posts written yet. "
        "“critique”: an opinion of some copy, ours or pasted.",
    )


class NeedsClick(BaseRequest):
    """The author wants something that only a button does. They are shown where it is."""

    kind: Literal["needs_click"] = "needs_click"
    to: Literal["approve", "post now", "resume", "cancel the plan"] = "approve"


class Unsupported(BaseRequest):
    """All that is asked for is something that `write` cannot make. It does make emails,
    newsletters, articles, carousels and video scripts.
    """

    kind: Literal["unsupported"] = "unsupported"
    what: str = Field(description="In English, in the plural: “logos”, “Pinterest pins”.")


class Unclear(BaseRequest):
    """Something is wanted, but a colleague would have to ask what, which or when."""

    kind: Literal["unclear"] = "unclear"
    question: str = Field(description="One short question, in the author's language.")
    choices: tuple[str, ...] = Field((), description="Up to four short answers, if they are few.")


class Nothing(BaseRequest):
    """Talk that asks for nothing: thanks, praise, a greeting, news about people, thinking aloud."""

    kind: Literal["nothing"] = "nothing"
    talk: Literal["greeting", "thanks", "other"] = "other"


# Add a kind of request above this line.

# The kinds that the graph carries out. The rest need no further model.
Work = Write | PostExactly | Research | ChangePlan | Rewrite | Ask
# Each class above that names its kind, in the order in which a model is shown them.
KINDS = tuple(
    model
    for model in globals().copy().values()
    if isinstance(model, type)
    and issubclass(model, BaseRequest)
    and not model.model_fields["kind"].is_required()
)
# Pydantic needs the union, to tell them apart. A type checker cannot follow one that is computed.
if TYPE_CHECKING:
    Request = BaseRequest
else:
    Request = Union[KINDS]  # noqa: UP007


class Reading(Value):
    """What a message asks for."""

    requests: tuple[Request, ...]
    # Of a message in a direct message's main box.
    continues_thread: bool = False
