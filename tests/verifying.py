"""A model's side of a verification, for a test to script."""

import json
import re

from sandbox.model import faults


def part(verdict, words, *quotations, reason=""):
    quoted = [{"source": 1, "words": quotation} for quotation in quotations]
    return {"words": words, "quotations": quoted, "reason": reason, "verdict": verdict}


class Finds:
    """Gives each part to the sentences that hold its words, and says nothing of the others."""

    def __init__(self, *parts):
        self.parts = parts

    def play(self, request, backend):
        listed = request.messages[-1]["content"].rpartition("\nSentences:\n")[2]
        accounts = [
            {"number": number, "parts": [p for p in self.parts if p["words"] in json.loads(text)]}
            for number, text in enumerate(re.findall(r'^\d+\. (".*")$', listed, re.M), 1)
        ]
        return faults.Reply(json.dumps({"sentences": accounts})).play(request, backend)
