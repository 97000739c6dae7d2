"""The stand-in: it builds each reply from the request by simple rules. It is not a model."""

import json
import re

from sandbox.model.chat import ChatRequest
from sandbox.model.standin import drafts, kit, reader, roles

_ROLES: dict[str, roles.Role] = {
    "manager": roles.manager,
    "analyzer": roles.analyzer,
    "planner": roles.planner,
    "reviewer": roles.reviewer,
    "set reviewer": roles.set_reviewer,
    "spokesperson": roles.spokesperson,
    "strategist": lambda _: "\n".join(f"{n}. {a}." for n, a in enumerate(drafts.OPENINGS, 1)),
    "editor": lambda _: "The stand-in cannot judge copy. A real model gives its notes here.",
    "researcher": lambda _: "done",
    "fact finder": lambda _: "done",
    "copy clerk": lambda _: {"wishes": []},
    "specialist reviewer": roles.specialist,
    "art director": roles.art_director,
    "drafter": lambda _: "The stand-in makes no rough drafts. A real model writes its own here.",
    "chooser": lambda _: "The stand-in cannot choose between drafts.",
    "rival creator": lambda _: "Open with something fresher.",
    "judge": roles.judge,
    "archivist": roles.archivist,
    "coach": lambda _: {"habits": []},
    "spreadsheet reader": roles.spreadsheet_reader,
    "translator": lambda _: "The stand-in cannot translate. A real model puts the meaning here.",
    "note taker": lambda fields: " ".join(fields["Messages"].splitlines()[-3:])[-400:],
}
_OF_THE_KIT = {"kit sorter": kit.sorter, "kit matcher": kit.matcher, "kit finder": kit.finder}
_LABELS = (
    "Angle|Already found|Already fixed|Audience|Brief|Criterion|Done well when|Earlier"
    "|Earlier angles[^:]*|Earlier draft|Goal|Goes out|Launch|Message|Networks"
    "|Number|Number of posts|Plan|Post|Posts|Question|Speciality|Task|Today|What to change"
    "|Facts|Ideas|Lessons|Messages|Never say|Our records|Pages|Posts we "
    "like[^:]*|Rule"
    "|Asked of this rewrite|Direction|Earlier notes|Hard limits|Layout|Format|Network|Other posts"
    "|Never do or write these|Unless told otherwise|We asked the team|First guess|Rows"
    "|Earlier searches[^:]*|Searched for|Web search"
    "|Past results|Past medians[^:]*|Our best posts[^:]*|Formats that do better"
    "|Undecided[^:]*|Rough drafts[^:]*|Usual audience|Voice"
)


def reply(request: ChatRequest, *, plant_faults: bool = False) -> str:
    role, fields = role_of(request), fields_of(request)
    if role == "creator":
        return drafts.write(fields, plant_faults=plant_faults)
    if role == "reader":
        return json.dumps(reader.read(_asked(request)), ensure_ascii=False)
    if role == "verifier":
        # It cannot judge meaning, so it neither marks nor clears a word.
        listed = re.findall(r"^(\d+)\. ", _asked(request).rpartition("\nSentences:")[2], re.M)
        return json.dumps({"sentences": [{"number": int(n), "parts": []} for n in listed]})
    if role in _OF_THE_KIT:
        # Worked examples may come before it.
        return json.dumps(_OF_THE_KIT[role](request.messages[-1]["content"]), ensure_ascii=False)
    if role not in _ROLES:
        return "This is the stand-in. It answers only Copydesk's own prompts."
    answer = _ROLES[role](fields)
    return answer if isinstance(answer, str) else json.dumps(answer, ensure_ascii=False)


def role_of(request: ChatRequest) -> str:
    named = re.match(r"You are the ([a-z ]+?) of ", request.messages[0]["content"])
    return named[1] if named else ""


def _asked(request: ChatRequest) -> str:
    return next((m["content"] for m in request.messages if m["role"] == "user"), "")


def fields_of(request: ChatRequest) -> dict[str, str]:
    """The prompt's labelled lines. The order to write a post is the field `Write`."""
    text = re.sub(r"^Write one (?=\w+ (?:post|thread) in )", "Write: ", _asked(request), flags=re.M)
    text = re.sub(r"^## .*\n", "", text, flags=re.M)
    _, *parts = re.split(rf"^({_LABELS}|Write): ", text, flags=re.M)
    return {label: value.strip() for label, value in zip(parts[::2], parts[1::2], strict=True)}
