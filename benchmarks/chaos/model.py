"""The stand-in, as a model that can be traced, that verifies, and that sometimes misreads."""

import json
import re
from itertools import count

from sandbox.model import standin

NAME = re.compile(r"[A-Z][a-z]{3} kettle")
FALSE_CLAIM = "It never rusts."
UNCLEAR = {"kind": "unclear", "question": "I did not catch that. What should I do?"}
MISREADS = 0.25


class Model:
    def __init__(self, world):
        self._world, self._serials = world, count(1)
        self.misreads = False

    def reply(self, request):
        text = standin.reply(request)
        match standin.role_of(request):
            case "creator":
                return self._traceable(text, standin.fields_of(request))
            case "reader" if self.misreads:
                return self._perhaps_misread(text, request.messages[-1]["content"])
            case "verifier":
                return _verified(request)
        return text

    def _traceable(self, text, fields):
        """Each post or part names its campaign, and each instalment has a name of its own."""
        name = NAME.search(fields["Brief"])[0]
        if re.search("keep it going|something new", fields["Brief"]):
            return f"Our {name} no{next(self._serials):05}: {text}"
        if " thread in " not in fields["Write"]:
            return text if name in text else f"{name}: {text}"
        return "\n\n".join(p if name in p else f"Our {name}: {p}" for p in text.split("\n\n"))

    def _perhaps_misread(self, text, asked):
        (meant,) = json.loads(text)["requests"]
        world, posts = self._world, {"posts": meant.get("posts", [])}
        skip, rewrite = {"kind": "skip"}, {"kind": "rewrite", "instruction": "shorter"}
        elsewhere = {"campaign": world.random.choice([*world.place_of])}
        # With no number it would bring back a post that someone else has skipped.
        praised = [int(number) for number in re.findall(r"post (\d+) looks good", asked)[-1:]]
        wrong = {
            "write": [UNCLEAR],
            "needs_click": [UNCLEAR, {"kind": "release"}, {"kind": "unskip", "posts": praised}],
            "move": [UNCLEAR, skip | posts, rewrite | posts],
            "hold": [UNCLEAR, skip | posts, {"kind": "release"} | posts, meant | {"posts": [9]}],
            "list_posts": [{"kind": "show_kit"}, {"kind": "show_series"}, rewrite | elsewhere],
        }.get(meant["kind"])
        if wrong and world.chance(MISREADS, "Messages misread"):
            return json.dumps({"requests": [world.random.choice(wrong)]})
        return text


def _verified(request):
    """No rule marks the false claim, so only this can."""
    listed = request.messages[-1]["content"].rpartition("\nSentences:")[2]
    mark = {"words": FALSE_CLAIM[:-1], "quotations": [], "reason": "", "verdict": "unsupported"}
    sentences = [
        {"number": int(number), "parts": [mark] * (FALSE_CLAIM in sentence)}
        for number, sentence in re.findall(r"^(\d+)\. (.*)", listed, re.M)
    ]
    return json.dumps({"sentences": sentences})
