"""What a brief asks for in numbers. A model finds the wishes, and code counts."""

import math

import regex

from copydesk.checks import Copy
from copydesk.networks import Network
from copydesk.posts.post import Post
from copydesk.text.languages import language_of
from copydesk.text.lengths import graphemes, word_count
from copydesk.text.wording import counted, listed, quotes, shortened
from graph.model.contracts import Contract, at_most, one_of
from graph.model.failures import UnusableReply
from graph.workers.commission import Commission

_UNITS = {
    "words": "word",
    "characters": "character",
    "parts": "part",
    "hashtags": "hashtag",
    "emoji": "emoji",
}
_ABOUT = 0.1
_HASHTAG = regex.compile(r"(?<![A-Za-z0-9&/])[#＃](?!\d+\b)\w+")
_CLOSED_HASHTAG = regex.compile(rf"#[^#\s][^#\n]{{0,40}}(?<!\s)#|{_HASHTAG.pattern}")
_EMOJI = regex.compile(r"\p{Emoji_Presentation}|\ufe0f")


class Wish(Contract):
    quote: str = ""
    of: str = one_of(*_UNITS)
    bound: str = one_of("exactly", "about", "at most", "at least", "between", default="about")
    number: int = 0
    up_to: int | None = None
    in_each_part: bool = False

    @property
    def range(self) -> tuple[int, float]:
        match self.bound:
            case "exactly":
                return self.number, self.number
            case "at most":
                return 0, self.number
            case "at least":
                return self.number, math.inf
            case "between" if self.up_to:
                return min(self.number, self.up_to), max(self.number, self.up_to)
        slack = max(1, int(self.number * _ABOUT)) if self.number else 0
        return self.number - slack, self.number + slack

    def miss(self, copy: Copy, network: Network) -> str:
        """Empty if it is met."""
        low, high = self.range
        if self.of == "parts" and copy.extras.slides and not copy.is_thread:
            found = len(copy.extras.slides)
            return "" if low <= found <= high else self._missed("this", counted(found, "slide"))
        by_part = self.in_each_part and self.of != "parts" and len(copy.parts) > 1
        for number, parts in enumerate([[p] for p in copy.parts] if by_part else [copy.parts], 1):
            found = count(self.of, parts, network)
            if not low <= found <= high:
                it = f"part {number}" if by_part else "this"
                amount = f"{found} emoji" if self.of == "emoji" else counted(found, _UNITS[self.of])
                return self._missed(it, amount)
        return ""

    def _missed(self, it: str, amount: str) -> str:
        return f"You asked for “{shortened(self.quote, 80)}”, and {it} has {amount}."

    def obstacle(self, network: Network, *, is_thread: bool, has_slides: bool = False) -> str:
        """The network's limit that outranks it, if one does."""
        low, _ = self.range
        if self.of == "parts" and has_slides and not is_thread:
            most = network.max_pictures
            return f"{network.name} allows {most}." if low > most else ""
        if self.of == "parts" and low > 1 and not network.has_threads:
            return f"{network.name} has no threads."
        if is_thread and not self.in_each_part:
            return ""
        if self.of == "hashtags" and low > (network.max_hashtags or math.inf):
            return f"{network.name} allows {network.max_hashtags}."
        # Even short words take five characters, with their spaces.
        if low * {"characters": 1, "words": 5}.get(self.of, 0) > network.limit:
            return f"{network.name} allows {network.limit:,} characters."
        return ""


class Wishes(Contract):
    wishes: list[Wish] = at_most(len(_UNITS))


def count(of: str, parts: list[str], network: Network) -> int:
    text, tags = "\n".join(parts), _CLOSED_HASHTAG if network.closes_hashtags else _HASHTAG
    match of:
        case "parts":
            return len(parts)
        case "hashtags":
            return len(tags.findall(text))
        case "emoji":
            return sum(bool(_EMOJI.search(sign)) for sign in regex.findall(r"\X", text))
        case "words":
            return word_count(tags.sub("", text))
    if language_of(text) in ("Chinese", "Japanese"):
        # 字数 is the body's, without tags or spaces.
        return graphemes("".join(tags.sub("", text).split()))
    return graphemes(text)


async def wishes_for(job: Commission) -> list[Wish] | None:
    """None if the model could not say."""
    if job.services.has_a_small_model:
        # It takes a fact such as "24 hours" for a length, and a good draft is then sent back.
        return None
    order, briefing, network = job.order, job.briefing, job.rules.network
    shape = "thread" if job.is_thread else "post"
    account = f"from the account {order.account.name}" if order.account else ""
    which = [f"a {shape} on {network.name}", account, order.angle]
    if job.extras:
        which.append(f"with {listed(job.extras)} beside it, but list only wishes for its own text")
    if has_slides := "slides" in job.extras:
        which.append("and the number of slides, as its parts")
    if job.place:
        which += [job.place, job.when and f"for {job.when}"]
    post = ", ".join(filter(None, which))
    try:
        reply = await job.services.model.ask(job.call(job.prompt("wishes", post=post), 400), Wishes)
    except UnusableReply:
        return None
    said = "\n".join([briefing.voice, briefing.lessons, briefing.brief, job.instruction])
    wishes = [w for w in reply.wishes if w.of in _UNITS and quotes(w.quote, said)]
    if not (job.is_thread or has_slides):
        # "3 posts" is no wish about one of them.
        wishes = [w for w in wishes if w.of != "parts" or (order.is_thread and w.range[0] > 1)]
    if isinstance(job.earlier, Post):
        # People have seen it at this size, or made it so. Fixing a typo must not undo that.
        words = job.earlier.words
        wishes = [
            w for w in wishes if quotes(w.quote, job.instruction) or not w.miss(words, network)
        ]
    return wishes
