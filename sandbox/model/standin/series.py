"""The manual's phrases about series and feeds."""

import re

from sandbox.model.standin import briefs, timing
from sandbox.model.standin.timing import Json

_EVERY = {
    "week": {"every": "week"},
    "month": {"every": "month"},
    "quarter": {"every": "month", "interval": 3},
}


def request(text: str, thread: str) -> Json | None:
    if steer := re.match(r"(hold|resume|end) (?:the|this) (?:series|feed)$", text, re.I):
        return {"kind": "steer_series", "to": steer[1].lower()}
    if again := re.match(r"repeat (?:this post|post (\d+)) every (week|month|quarter)", text, re.I):
        number = again[1] and int(again[1])
        return {"kind": "repeat_post", "post": number, "when": _EVERY[again[2].lower()]}
    if re.search(r"\bwhenever\b.* something new", text, re.I):
        address = re.search(r"https?://\S+", text)
        ask = text.partition("whenever")[0]
        feed = {"title": "Our blog", "address": address[0] if address else "", "posts": _posts(ask)}
        return {"kind": "watch_feed", **feed}
    if theme := re.match(r"(.+?) (?:every|daily)\b.*keep it going", text, re.I):
        title = theme[1].capitalize()
        return {
            "kind": "start_series",
            "title": title,
            "posts": _posts(text),
            "when": timing.when(text),
        }
    if "Series and feeds:" in thread and (change := re.match(r"change the .*”: (.+)", text, re.I)):
        when = timing.when(change[1])
        return {"kind": "change_series", "when": when, "content": not when}
    return None


def _posts(text: str) -> list[Json]:
    posts: list[Json] = [{"network": network} for network in briefs.networks(text)]
    return posts + [{"network": "x", "as_thread": True}] * ("and a thread" in text)
