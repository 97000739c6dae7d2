"""The stand-in's reader. It knows the manual's phrases and plain English briefs, and no more."""

import json
import re
from collections.abc import Callable

from sandbox.model.standin import briefs, series, timing
from sandbox.model.standin.timing import NUMBER, Json, number

_UNCLEAR = (
    "I am only the stand-in, and know just the manual's phrases. A real model reads your own "
    "words. Say “help” for some that I know."
)
_POSTS = r"(?:posts?|tweets?|captions?|threads?|carousels?|video scripts?)"
_TEACHES = (
    r"remember\b[^:\n]*:\s*|(?=never say|add an? \w+ reviewer|[\w ]+ limit: \d|write \W\w+\W, not "
    r"|请记住|不要[说用]|[\w ]+ (?:is now|now costs) |(?:spec sheet|voice|audience|banned words):)"
)
_ASKS_FOR_POSTS = "promote|launch|announce|campaign|options|alternatives|versions?|^add|^write an?"
_LONG_COPY = r"\b(?:write|and) (?:an?|one) (email|newsletter|article)\b"
_SLIPS = {"linkdin": "LinkedIn", "wendesday": "Wednesday", "mvoe": "move"}
_EXTRAS = {"carousel": "slides", "video script": "script", "first comment": "first comment"}


def read(prompt: str) -> Json:
    thread, message = re.split(r"^Message from .*:\n", prompt, maxsplit=1, flags=re.M)
    if "Open question: Which network" in thread and briefs.networks(message) and ":" not in message:
        earlier = re.findall(r"^- .*?: «(.*)» was read as", thread, re.M)[-1]
        return {"requests": [_request(earlier, thread) | {"networks": briefs.networks(message)}]}
    chosen = re.fullmatch(r"post (\d+)", message, re.I)
    if chosen and re.search(r"Open question: Which .* Post \d", thread):
        return {"requests": [_about_the_chosen(thread, int(chosen[1]))]}
    rewrites = re.findall(r'as (\{"kind": "rewrite"[^{}]*"\})', thread)
    last = json.loads(rewrites[-1]) if rewrites else {}
    if last and re.match(r"(?:sorry\W+)?i meant post \d", message, re.I):
        return {"requests": [{"kind": "undo"}, last | _which(message)]}
    if last and re.match(r"move it\b", message, re.I):
        return {"requests": [_request(message, thread) | {"posts": last.get("posts", [])}]}
    sheet, _, brief = message.rpartition("\n\n")
    if re.match(_TEACHES, sheet, re.I) and re.match(r"launch|promote|write", brief, re.I):
        words = _passage(sheet) | {"ends": sheet.splitlines()[-1]}
        return {"requests": [{"kind": "teach", "words": words}, _brief(brief)]}
    parts = re.split(r"(?<=post \d )(\w+) and move it\b", message)
    if parts[1:]:
        first = _request(parts[0] + parts[1], thread)
        return {"requests": [first, _request(f"move{parts[2]}", thread) | _which(parts[0])]}
    return {"requests": [_request(message, thread)]}


def _about_the_chosen(thread: str, post: int) -> Json:
    """The request that brought the question, now with its post."""
    asked: Json = json.JSONDecoder().raw_decode(thread.rpartition("» was read as ")[2])[0]
    return asked | ({"posts": [post]} if asked["kind"] == "mark_posted" else {"post": post})


def _request(text: str, thread: str) -> Json:
    text = re.sub(r"^(?:please|c(?:an|ould) you) ", "", text, flags=re.I)
    if not re.match(r"post this\b", text, re.I):
        text = re.sub(r"\w+", lambda word: _SLIPS.get(word[0], word[0]), text)
    if standing := series.request(text, thread):
        return standing
    has_a_plan = "Plan waiting for approval:" in thread
    if has_a_plan and re.match(r"forget (?!.* kit$)", text, re.I):
        return _plan_change(text)
    for pattern, build in _PHRASES:
        if found := re.match(pattern, text, re.I | re.S):
            return build(found)
    files = next(iter(re.findall(r"^Attached: (.*)", thread, re.M)), "")
    has_posts = "Posts in this thread:" in thread or "Being written now:" in thread
    if re.match(
        r"(?:import|review the import|(?:day|month) first)\b|here is .*calendar", text, re.I
    ):
        return _import(text)
    if files and re.match(r"remember this|here is our", text, re.I):
        return {"kind": "teach", "from_files": True}
    if asked := re.match(r"(?:give me \w+ )?(ideas|critique)\b", text, re.I):
        return {"kind": "ask", "wants": asked[1].lower()}
    if text.endswith("?"):
        return {"kind": "ask"}
    if has_a_plan:
        return _plan_change(text)
    if total := re.match(rf"(?:actually )?make it ({NUMBER})\b(?! \w+er\b)", text, re.I):
        return {"kind": "write", "count": number(total[1]), "count_is_total": True}
    if has_posts and re.match(r"post \d+\b|make (?:post|them|it)\b|less |shorter", text, re.I):
        return {"kind": "rewrite", **_which(text), "instruction": text}
    if re.search(r"no posts yet|^research\b", text, re.I):
        return {"kind": "research", "title": _title(text)}
    # “Post 2” names a post that exists, and asks for no new one.
    rest = re.sub(r"(?i)\bpost \d+\b", "", text) if has_posts else text
    if re.search(rf"\b(?:{_POSTS}|{_ASKS_FOR_POSTS})\b", rest, re.I):
        return _brief(text)
    return {"kind": "unclear", "question": _UNCLEAR}


def _which(text: str) -> Json:
    named = re.search(r"\bposts? (\d+(?:(?:,| and) \d+\b)*)", text, re.I)
    numbers = [int(n) for n in re.findall(r"\d+", named[1])] if named else []
    return {"posts": numbers, "networks": [] if numbers else briefs.networks(text)}


def _title(text: str) -> str:
    topic = re.sub(r"^(?:our|the|an?) ", "", briefs.subject(text), flags=re.I)
    return topic[0].upper() + topic[1:]


def _ask_in(text: str) -> str:
    """The sentence that asks, and not the facts around it."""
    sentences = re.split(r"(?<=[.!?])\s+|\n", text)
    return next((s for s in sentences if re.search(rf"\b{_POSTS}\b", s, re.I)), sentences[0])


def _count(text: str) -> int | None:
    said = re.search(
        rf"\b({NUMBER}) (?:\w+ )?{_POSTS}\b|\b(?:add|make it) ({NUMBER})\b", text, re.I
    )
    count = said and number(said[1] or said[2])
    return (count or 0) + len(re.findall(_LONG_COPY, text, re.I)) or count


def _brief(text: str) -> Json:
    ask = _ask_in(text)
    options = re.search(rf"\b({NUMBER}) (?:options|[\w ]+ to pick from)", ask, re.I)
    said = re.search(r"\blaunch[^.\n]*? on ((?:\w+day |the )?\d\w*(?: \w+)?)", text, re.I)
    launch = next(iter(timing.days(said[1])), None) if said else None
    return {
        "kind": "write",
        "launch": launch,
        "title": _title(text) if briefs.subject(text) != briefs.NO_SUBJECT else "",
        "count": 1 if options else _count(ask),
        "networks": briefs.networks(ask) + re.findall(_LONG_COPY, ask, re.I),
        "extras": [extra for word, extra in _EXTRAS.items() if word in ask],
        "when": timing.when(ask.replace(said[1], "") if said and launch else ask),
        "as_threads": bool(re.search(r"\bthread\b", ask)),
        "options": options and number(options[1]),
        "from_post": next(iter(_which(ask)["posts"]), None),
    }


def _import(text: str) -> Json:
    order = re.search(r"(?:day|month) first", text)
    return {
        "kind": "import_calendar",
        "date_order": order and order[0],
        "zone": timing.zone(text),
        "network": next(iter(briefs.networks(text)), None),
    }


def _plan_change(text: str) -> Json:
    dropped = briefs.networks(" ".join(re.findall(r"\b(?:drop|no) (\w+)", text, re.I)))
    change = {
        "count": _count(text),
        "add_networks": [name for name in briefs.networks(text) if name not in dropped],
        "drop_networks": dropped,
        "when": timing.when(text),
    }
    return {"kind": "change_plan", **change, "content": not any(change.values())}


def _passage(words: str) -> Json:
    return {"begins": " ".join(words.split()[:8])}


def _about_posts(kind: str, found: re.Match[str]) -> Json:
    return {"kind": kind, **_which(found.string)}


def _move(found: re.Match[str]) -> Json:
    text = found.string
    return _about_posts("move", found) | timing.move(text) | {"launch": "the launch" in text}


def _list(found: re.Match[str]) -> Json:
    ahead = {"this week": 0, "next week": 1}.get(found["week"])
    return {"kind": "list_posts", **({} if ahead is None else timing.week(ahead))}


_PHRASES: tuple[tuple[str, Callable[[re.Match[str]], Json]], ...] = (
    (
        r"post this\b(.*?):\s+(.+)",
        lambda m: {
            "kind": "post_exactly",
            "networks": briefs.networks(m[1]),
            "when": timing.when(m[1]),
            "words": _passage(m[2]),
        },
    ),
    (
        rf"(?:{_TEACHES})(.+)",
        lambda m: {
            "kind": "teach",
            "only_this_channel": m[0].startswith("remember for this channel"),
        },
    ),
    (r"learn from our (?:web)?site\b", lambda _: {"kind": "teach", "from_links": True}),
    (r"(?:bad news\W+)?pause(?: everything|$)", lambda _: {"kind": "pause"}),
    (r"thanks\W*$|thank you\W*$", lambda _: {"kind": "nothing", "talk": "thanks"}),
    (
        r"(?:hi|hello|ok)\W*$",
        lambda m: {"kind": "nothing", "talk": "other" if m[0] == "ok" else "greeting"},
    ),
    (r"\w+ (?:loved|liked) post \d+\W*$", lambda _: {"kind": "nothing"}),
    (r"(?:post \d+ )?looks good|approve\b", lambda _: {"kind": "needs_click", "to": "approve"}),
    (r"(?:wait no|撤销)$", lambda _: {"kind": "undo"}),
    (r"把发布推迟两天$", lambda _: {"kind": "move", "by_days": 2, "launch": True}),
    (
        r"(?:i )?posted (?:it|post \d+)\b.*?(https://\S+)?$",
        lambda m: {"kind": "mark_posted", "posts": _which(m[0])["posts"], "link": m[1] or ""},
    ),
    (r"finish\b", lambda _: {"kind": "finish"}),
    (
        r"forget (?:the )?(.+?)(?: from the (?:brand )?kit)?$",
        lambda m: {"kind": "forget", "about": m[1]},
    ),
    (r"what do you remember about (.+?)\?", lambda m: {"kind": "show_kit", "about": m[1]}),
    (r"what is (?:going out|coming up) ?(?P<week>\w+ week)?", _list),
    (
        r"what worked(?: (this|last) (week|month|quarter|year))?\W*$",
        lambda m: {"kind": "what_worked", "period": m[2], "ago": int(m[1] == "last")},
    ),
    (r"export the calendar$", lambda _: {"kind": "export"}),
    (r"export (\w+) for (\w+)$", lambda m: {"kind": "export", "format": m[1], "networks": [m[2]]}),
    (
        r"results for post (\d+): (.+)",
        lambda m: {"kind": "record_results", "post": int(m[1]), "results": _passage(m[2])},
    ),
    (
        r"for post (\d+)(?:, alt: (.+))?$",
        lambda m: {"kind": "attach", "post": int(m[1]), "alt_text": m[2] and _passage(m[2])},
    ),
    (r"assign .+ to (.+)", lambda m: _about_posts("assign", m) | {"to": m[1]}),
    (
        r"swap posts? (\d+) and (\d+)",
        lambda m: {"kind": "swap", "first": int(m[1]), "second": int(m[2])},
    ),
    (
        r"(?:hold|don.?t send)\b.*?(?: until (.+))?$",
        lambda m: _about_posts("hold", m) | {"until": next(iter(timing.days(m[1] or "")), None)},
    ),
    (r"(release|skip) (?:posts?|the|everything)\b", lambda m: _about_posts(m[1].lower(), m)),
    (r"bring back\b", lambda m: _about_posts("unskip", m)),
    (r"(?:move|push|bring)\b|post \d+ on \w+ instead", _move),
)
