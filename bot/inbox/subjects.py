"""Which brand a click or a form is about, which decides what its person may do."""

from bot.slack.buttons import Press
from bot.slack.verbs import VERBS
from copydesk.access.members import Member
from copydesk.access.visibility import require_in_reach
from copydesk.brands.belonging import acting_in
from copydesk.brands.brand import WORKSPACE, is_a_brand
from copydesk.campaigns.plans import Plan
from copydesk.conversations.places import channel_of, direct_to, is_a_person
from copydesk.outbox.views import View
from copydesk.posts.post import Post
from copydesk.series.records import Flood, Series
from copydesk.store import StoreReader
from scheduler.moves.shifts import Shift
from scheduler.pauses.backlog import Backlog


async def acting_on(reader: StoreReader, press: Press, clicked_in: str, person: Member) -> Member:
    """The person, with their rights in the brand of the button's subject.

    That may not be where they clicked: the button can be on the Home tab, or in a DM.
    """
    place = await _place_of(reader, press) or clicked_in
    if VERBS[press.verb].needs_its_brand:
        await require_in_reach(reader, place, person)
    return await acting_in(reader, place, person)


async def with_its_brand(reader: StoreReader, press: Press, place: str) -> str:
    """The place to answer a click. In a DM, only the button can say which brand it is about."""
    if not is_a_person(place):
        return place
    for named in (press.subject, press.seen):
        if is_a_brand(named):
            brand = named.partition("/")[0]
            return direct_to(channel_of(place), "" if brand == WORKSPACE else brand)
    view = await reader.find(View, press.subject)
    return view.thread if view and channel_of(view.thread) == channel_of(place) else place


async def _place_of(reader: StoreReader, press: Press) -> str:
    subject = press.subject
    if press.verb == "approve_all":
        return subject
    if found := await reader.find(Post, subject) or await reader.find(Plan, subject):
        return found.thread
    if standing := await reader.find(Series, subject) or await reader.find(Flood, subject):
        return standing.thread
    if backlog := await reader.find(Backlog, subject):
        return (await reader.get(Post, backlog.posts[0])).thread
    if (shift := await reader.find(Shift, subject)) and shift.steps:
        return (await reader.get(Post, shift.steps[0].post)).thread
    return ""
