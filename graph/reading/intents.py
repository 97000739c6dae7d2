"""Which things a message could be asking for. The intake model chooses only among these."""

import re
from typing import Literal

from copydesk.errors import Refused
from graph.reading.lineup import NETWORK, POSTS, read_lineup, read_networks
from graph.reading.numbers import NUMBER, number
from graph.reading.spelling import respelled

Intent = Literal["campaign", "one_post", "research", "change_plan", "revise_posts", "question"]


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.I)


QUESTION = _pattern(
    r"^\W*+(?:(?:and|but|so|ok),? )?(?:why|what(?! about| if)|whats|whens?|where|who"
    r"|which|how(?! about)|is|are|does|did|will|do (?:you|we|i))\b|为什么|什么时候"
)
_SMALL_TALK = _pattern(r"^\W*(?:hi|hello|hey|thanks?|thank you|你好)\b(?!.*\d)[\W\w]{0,12}$")
_MARKETING = _pattern(
    rf"\b(?:{POSTS}|promot|launch|announc|campaign|market|advertis|tell (?:people|our|the)|write)"
    r"|种草|推广|宣传|文案|笔记"
)
_NO_POSTS = _pattern(
    r"\b(?:no|zero|0|without|don'?t (?:write|need|want)(?: any)?) (?:posts|drafts|copy)\b"
    r"(?! (?:on|at|about|for|in|after|before|with|over|that))|\b(?:research|analysis) only\b"
    r"|\b(?:only|just) (?:research|analy[sz])|先?不[用要]写"
)
_RESEARCH = _pattern(
    r"\b(?:compare|research|analy[sz]e|find out|look into|competitors?)\b|调研|分析|对比"
)
_OTHER_FORMAT = _pattern(
    rf"(?:\b(?:write|draft|create|need|want|get)|{NUMBER}) "
    rf"(?:(?!{POSTS}|(?:about|for|on|to)\b)[\w-]+ ){{0,3}}"
    r"(?P<what>e-?mails?|newsletters?|blog (?:posts?|articles?)|press releases?|landing pages?)\b"
)
_OTHER_NETWORK = _pattern(
    r"\b(?:on|for|to|and|,) (YouTube|Pinterest|Reddit|Snapchat|WeChat|Telegram|WhatsApp|Tumblr)\b"
)
_POST_NUMBERS = _pattern(
    rf"(?:\b(?:posts?|drafts?|number) #?|#)(?P<list>{NUMBER}(?:(?:, ?| and | & |-|–"
    rf"| to ){NUMBER})*)"
    rf"(?! ?(?:[ap]m|times|a day|a week|(?:more )?{POSTS}|more (?:on|for|about))\b)"
    rf"|第(?P<zh>{NUMBER})[篇条]"
)
_MORE_POSTS = _pattern(rf"\b(?:add|another|new|{NUMBER} more)\b (?:\w+ )?(?:{POSTS}|for|on|like)")
_ALTERNATIVES = _pattern(
    r"(?<!\bin )(?<!\bhas )(?<!\bhave )(?<!\bwith )(?<!\bour )(?<!\bthe )(?<!\boffers )"
    rf"(?<![A-Za-z0-9])(?:(?P<n>{NUMBER})|\b(?:give me|show me|write|pitch|suggest|some|few))"
    rf" (?:(?:different|other|more|{NETWORK}) )*"
    r"(?:alternatives|options|variants|variations|versions|takes)\b(?! (?:to|of our|of the app))"
    rf"|{POSTS} (?:for me )?to (?:pick|choose) (?:from|between)|^alternatives\b|备选"
)
_THREAD = _pattern(
    rf"(?:{NETWORK}|\b(?:an?|one)(?: \w+)?) thread\b|\b(?:x|twitter|bluesky|mastodon) threads\b"
)
MAX_ALTERNATIVES = 5
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")

TAKES_A_CLICK = "Approval takes a click, so that it is tied to what you saw. Use the card."
APPROVES = _pattern(
    r"^\W*+(?:(?:ok(?:ay)?|yes|yep|lgtm|i|approved?|apply|confirm|go(?: ahead| for it)?|to me"
    r"|(?:looks?|is|are|sounds) (?:good|great|fine)|ship it|do it|great|perfect|please|thanks"
    r"|all|it|them|(?:the )?plan|posts?|\d+|and|好的?|可以|批准)\b\W*+)++$"
)
CANCELS = _pattern(
    r"^\W*+(?:please )?(?:cancel|stop|forget|scrap|never ?mind|hold off)"
    r"(?: (?:it|that|this|the plan))?(?: for now)?\W*+$"
)
WANTS_IT_OUT = _pattern(
    r"^\W*+(?:please |just )?(?:post|publish|send)(?: it| them| post)?(?: \d+)?(?: out)?"
    r" (?:right )?now\W*+$"
)
WANTS_ANOTHER_NETWORK = _pattern(
    rf"\b(?:put|move|switch|change|post) (?:it|post \d+|\d+) (?:on|to) {NETWORK}(?: instead)?\W*+$"
)
# "Make it 4" gives a new total, where "add 4" gives a number more.
NEW_TOTAL = _pattern(
    rf"^(?:\W|actually|wait|no|ok|sorry)*+(?:make (?:it|that)|just|only|改[成为])? ?(?P<n>{NUMBER})"
    rf"(?: {POSTS}|[条篇]吧?)?(?: instead| in (?:all|total)| total| please)*\W*+$"
)
# Words that can only follow a rewrite.
GOES_ON = _pattern(
    r"^\W*+(?:(?:make it|even|still|a bit|a little|much|try) )*"
    r"(?:again|more|less|too|(?:short|long|funni|warm|punchi|simpl)er)\b|^[再更].{1,8}$"
)
WHICH_POST = "Which post do you mean? Name it, as in “post 2, shorter”, or say “all”."


def possible_intents(text: str, *, has_open_plan: bool, has_posts: bool) -> list[Intent]:
    """Most likely first: that one is taken when the model picks something else."""
    asks, has_question_mark = QUESTION.search(text), text.rstrip().endswith(("?", "？"))
    if _SMALL_TALK.search(text) or (asks and (has_open_plan or has_posts)):
        return ["question"]
    lineup = read_lineup(text, bare_numbers=has_open_plan or has_posts)
    names_posts = bool(lineup.count or lineup.networks or lineup.excluded or lineup.rate)
    maybe_question: list[Intent] = ["question"] if has_question_mark and not names_posts else []
    if has_open_plan:
        return ["change_plan", *maybe_question]
    if has_posts and post_numbers(text) and not _MORE_POSTS.search(text):
        wants_to_see = re.search(r"\b(?:show|tell|explain|remind) (?:me|us|why)\b", text, re.I)
        return ["question"] if wants_to_see else ["revise_posts", *maybe_question]
    if wants_no_posts(text):
        return ["research"]
    if lineup.count == 1:
        return ["one_post"]
    if lineup.count or lineup.rate:
        return ["campaign"]
    if has_posts:
        wants_more = re.search(r"\b(?:add|more posts|another|new|also|now|promote)\b", text, re.I)
        first: list[Intent] = ["campaign"] if wants_more else ["revise_posts", "campaign"]
        return first + maybe_question
    if names_posts or _MARKETING.search(text):
        return ["campaign"]
    if _RESEARCH.search(text):
        return ["research", "campaign"]
    return ["question", "campaign"] if asks else ["campaign", *maybe_question]


def wants_no_posts(text: str) -> bool:
    return _NO_POSTS.search(text) is not None


def post_numbers(text: str) -> list[int]:
    text = respelled(text)
    named = " ".join(match["list"] or match["zh"] for match in _POST_NUMBERS.finditer(text))
    numbers = [number(found) for found in re.findall(NUMBER, named, re.I)]
    for first, last in re.findall(r"(\d\d?) ?(?:-|–|to) ?(\d\d?)\b", named):
        numbers += range(int(first), int(last))
    for position, word in enumerate(_ORDINALS, 1):
        if re.search(rf"\b{word} (?:one|post|draft)\b", text, re.I):
            numbers.append(position)
    return sorted(set(numbers))


def without_post_numbers(text: str) -> str:
    """ "Post 3, less salesy" as an instruction that can stand alone."""
    opening = _POST_NUMBERS.match(text)
    return text[opening.end() :].lstrip(",:;- ，：") if opening else text


def alternatives_wanted(text: str) -> int:
    """How many versions of one post to choose from, or none."""
    if not (found := _ALTERNATIVES.search(text)):
        return 0
    if (read_lineup(text.replace(found[0], "")).count or 1) > 1:
        return 0  # "Six posts about two versions" is a campaign.
    count = number(found["n"]) if found["n"] else max(read_lineup(text).count or 3, 1)
    if count > MAX_ALTERNATIVES:
        raise Refused(f"My limit is {MAX_ALTERNATIVES} alternatives at a time.")
    return count if count > 1 else 3


def wants_threads(text: str) -> bool:
    return _THREAD.search(text) is not None


def other_networks(text: str) -> list[str]:
    return list(dict.fromkeys(_OTHER_NETWORK.findall(text)))


def unsupported(text: str) -> str | None:
    """What the request asks for, if all of it is something that Copydesk does not make."""
    if (found := _OTHER_FORMAT.search(text)) and not re.search(
        POSTS, text.replace(found[0], ""), re.I
    ):
        return found["what"].lower().removesuffix("s") + "s"
    others = other_networks(text)
    return f"{others[0]} posts" if others and not read_networks(text)[0] else None
