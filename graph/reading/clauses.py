"""Takes "post 2 shorter and move it to Friday" apart, into requests that can stand alone."""

import re

from graph.reading.dates import MONTH, WEEKDAY
from graph.reading.holds import asks_to_hold, asks_to_resume
from graph.reading.intents import NEW_TOTAL, QUESTION, post_numbers
from graph.reading.lineup import NETWORK, POSTS
from graph.reading.manners import KINDLY, POLITELY
from graph.reading.moves import WHICH_POSTS, is_a_brief, is_a_move, read_move
from graph.reading.numbers import NUMBER
from graph.reading.rewording import read_rewording
from graph.reading.spelling import respelled

_LONGEST = 400
_JOINT = re.compile(
    r"((?:[,;.!?]? (?:and|then|also|but|&)\b|[,;.!?](?=\s)|\n|[，。；？]|然后|并且)"
    r"(?: ?(?:and|then|also)\b|然后|再|并且?)*\s*)",
    re.I,
)
_QUOTED = re.compile(r"[\"“「:：](?!\d)")
_ONE_POST = rf"(?:posts? #?{NUMBER}|第{NUMBER}[条篇])"
_COMMAND = re.compile(
    rf"{POLITELY}(?:(?:re)?assign .*@|export (?:\w+ ){{0,3}}(?:ics|csv|json|buffer|calendar)\b|导出"
    rf"|(?:pause|resume) everything|approve (?:{WHICH_POSTS})\b|remember(?:$|:)|暂停)",
    re.I,
)
_ABOUT_A_POST = re.compile(rf"{POLITELY}(?:(?:make|rewrite|shorten) |把)?{_ONE_POST}", re.I)
_SOME_POSTS = re.compile(
    rf"(?:the )?{NETWORK} (?:posts?|ones?)\b|\b(?:everything|all|the launch)\b|全部|所有", re.I
)
_REWORDS = re.compile(
    rf"{POLITELY}(?:(?:make|rewrite|shorten|add|drop|mention|say|less|more|shorter|longer)\b"
    r"|.*一[点些])",
    re.I,
)
_ADDS_POSTS = re.compile(
    rf"{POLITELY}(?:add|write) (?:an?|another|{NUMBER}) "
    rf"(?:more$|(?:\w+ )?{POSTS}|(?:more )?(?:for|on) {NETWORK})",
    re.I,
)
_ENDS_IN_A_POST = re.compile(rf"{_ONE_POST}(?:(?:, ?| and ){NUMBER})*$", re.I)
_SAYS_NOTHING = re.compile(
    rf"(?:(?:thanks|ok|okay|actually|wait|no|oh|sorry|please|好的|谢谢)\W*+|{_ONE_POST})*+", re.I
)
_TIME_WORD = (
    rf"{WEEKDAY}|{MONTH}|\d\d?(?::\d\d|st|nd|rd|th)?(?: ?[ap]m)?\b|tomorrow|today|tonight|noon"
    r"|morning|afternoon|evening|next week"
)
# "Post 2 on Friday instead" is a move, though it has no verb.
_ONLY_A_TIME = re.compile(
    rf"{POLITELY}(?:(?:make|do|put|post|send|schedule|change) (?=it|them|post|the|every))?"
    rf"(?:(?P<what>{WHICH_POSTS}),? )?(?:(?:on|at|to|for) )?"
    rf"(?P<when>(?!\d+\W*(?:instead|please|$))(?:(?:on|at|the|next|this) ){{0,2}}(?:{_TIME_WORD})"
    rf"(?: (?:on|at|the|of|{_TIME_WORD})){{0,6}})(?: instead)?{KINDLY}\W*",
    re.I,
)
_GOES_OUT_ON = re.compile(
    rf"^(?P<what>第{NUMBER}[条篇])(?P<when>(?:下?{WEEKDAY}|[明后]天)\w{{0,6}}?)再?发布?吧?\W*$"
)
_NO_SUBJECT = re.compile(
    r"(?<=[a-z] )(?:it|them|that)\b|(?<=move )(?=to )|^把?它?(?=[改挪移]到|推迟|提前|延后)", re.I
)


def requests_in(text: str) -> list[str]:
    """For a thread that has posts. A text that holds one request comes back as it is."""
    if len(text) > _LONGEST:
        return [text]
    quote = _QUOTED.search(text)
    cut = quote.start() if quote else len(text)
    first, *rest = _JOINT.split(text[:cut])
    requests = [first]
    for joint, piece in zip(rest[::2], rest[1::2], strict=True):
        if _opens_a_request(piece, after=requests[-1]):
            requests.append(piece)
        else:
            requests[-1] += joint + piece
    requests[-1] += text[cut:]
    whole, posts = [], ""
    for request in requests:
        named = _posts_named(respelled(request))
        if not _SAYS_NOTHING.fullmatch(request):
            whole.append(_standing_alone(request, "" if named else posts))
        posts = named or posts
    return whole or [text]


def is_only_a_remark(text: str) -> bool:
    """Such as the "bad news" of "bad news, pause everything", which must not bring a rewrite."""
    text = respelled(text)
    wish = read_rewording(text)
    return not (
        wish.is_plain
        or (wish.opens_with_posts and not wish.is_content)
        or is_a_command(text)
        or is_a_brief(text)
        or read_move(text)
        or NEW_TOTAL.match(text)
        or QUESTION.search(text)
    )


def is_a_command(text: str) -> bool:
    """Whether it is for the calendar or the kit, wherever it is said."""
    text = respelled(text)
    return bool(_COMMAND.match(text)) or asks_to_resume(text) or asks_to_hold(text)


def _opens_a_request(piece: str, *, after: str) -> bool:
    piece, after = respelled(piece), respelled(after)
    if is_a_brief(after):
        return bool(_COMMAND.match(piece) or (is_a_move(piece) and _posts_named(piece)))
    if is_a_command(piece) or is_a_move(piece):
        return True
    if _ONLY_A_TIME.fullmatch(piece) and re.search(r"\b(?:it|them|instead)\b", piece, re.I):
        return True
    if QUESTION.search(after) and _REWORDS.match(piece):
        return True
    if _ADDS_POSTS.match(piece):
        return bool(post_numbers(after) or is_a_move(after))
    if _ABOUT_A_POST.match(piece):
        # Not in "make post 1 and post 3 shorter", or "move everything but post 3".
        is_a_list = _ENDS_IN_A_POST.search(after) and re.match("post|第", piece, re.I)
        return not is_a_list and bool(post_numbers(after) or _REWORDS.match(piece))
    return bool((is_a_command(after) or is_a_move(after)) and _REWORDS.match(piece))


def _posts_named(request: str) -> str:
    move = read_move(request)
    if numbers := move.numbers if move else post_numbers(request):
        return f"post {' and '.join(map(str, numbers))}"
    found = _SOME_POSTS.search(request)
    return found[0] if found else ""


def _standing_alone(request: str, posts: str) -> str:
    """`posts` is what an "it" in the request stands for."""
    if found := _ONLY_A_TIME.fullmatch(respelled(request)):
        request = f"move {found['what'] or 'it'} to {found['when']}"
    request = _GOES_OUT_ON.sub(r"\g<what>改到\g<when>", request)
    if not posts or _ADDS_POSTS.match(request):
        return request
    if not request.isascii() and is_a_move(request):
        posts = "".join(f"第{number}条" for number in post_numbers(posts)) or posts
        return _NO_SUBJECT.sub(posts, request, count=1)
    if is_a_move(respelled(request)) or is_a_command(request):
        return _NO_SUBJECT.sub(lambda it: posts if it[0] else f"{posts} ", request, count=1)
    return f"{posts}, {request}"
