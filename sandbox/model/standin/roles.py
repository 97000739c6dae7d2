"""The stand-in's typed replies."""

import re
from collections.abc import Callable
from itertools import cycle

from sandbox.model.standin import briefs
from sandbox.model.standin.drafts import OPENINGS

Fields = dict[str, str]
Role = Callable[[Fields], object]

_USUAL_COUNT = 3


def manager(fields: Fields) -> object:
    brief = fields["Brief"]
    topic = briefs.subject(brief)
    bounds = [int(number) for number in re.findall(r"\d+", fields["Number of posts"])]
    count = max(bounds[0], min(bounds[-1], _USUAL_COUNT))
    networks = cycle(briefs.networks(fields.get("Networks", "")) or ["instagram", "facebook", "x"])
    angles = [
        f"{angle} (take {position // len(OPENINGS) + 1})" if position >= len(OPENINGS) else angle
        for position, angle in zip(range(count), cycle(OPENINGS))
    ]
    audience = re.search(r"\b(?:aimed at|audience(?: is|:)) ([^.,\n]+)", brief, re.I)
    formats = re.findall(r"\w+", fields.get("Formats that do better", ""))
    searches = [f"{topic} reviews"] if "Web search" in fields else []
    tasks = [
        ("analyzer", f"Work out what people want to hear about {topic}", "Useful to a writer", []),
        ("planner", "Check that the dates still hold", "Fits the brief's timing", []),
        ("creator", "Write each post for its network", "Uses only the brief's facts", ["analyzer"]),
        ("reviewer", "Check the set for repeats", "No two posts say the same", ["creator"]),
    ]
    return {
        "goal": f"Tell people about {topic}" if count else f"Report on {topic}",
        "audience": audience[1] if audience else "People who already follow you, and their friends",
        "posts": [
            {
                "network": next(networks),
                "angle": angle,
                "direction": "",
                "days_from_launch": position,
                **({"format": formats[0]} if formats else {}),
            }
            for position, angle in enumerate(angles)
        ],
        "questions": [] if briefs.facts(brief) else [f"What should people know about {topic}?"],
        "tasks": [
            {
                "id": role,
                "role": role,
                "speciality": "",
                "goal": goal,
                "criterion": test,
                "depends_on": needs,
                **({"searches": searches * (role == "analyzer")} if searches else {}),
            }
            for role, goal, test, needs in tasks[: len(tasks) if count else 1]
        ],
    }


def analyzer(fields: Fields) -> object:
    pages = re.findall(r"^(\d+)\. «[^:]*: (.+?(?:\.(?!\d)|。))", fields.get("Pages", ""), re.M)
    thoughts = [
        f"Readers will first ask what {briefs.subject(fields['Brief'])} does for them.",
        "A single idea in a post is easier to remember than several.",
    ]
    cited = [{"text": text, "source": int(number)} for number, text in pages]
    return {"findings": cited[:3] or [{"text": text, "source": 0} for text in thoughts]}


def art_director(fields: Fields) -> object:
    return {
        "shot": "The product on a plain table, in daylight, from the front.",
        "alt_text": "The product on a table.",
    }


def specialist(fields: Fields) -> object:
    """Objects to any long word of its rule that the post uses."""
    for word in re.findall(r"\w{5,}", fields["Rule"].partition(":")[2]):
        if found := re.search(rf"\b{word}\w*", fields["Post"], re.I):
            return {"verdict": "revise", "quote": found[0], "reason": "The rule names this."}
    return {"verdict": "approve", "quote": "", "reason": "It keeps to the rule."}


def judge(fields: Fields) -> object:
    posts = sorted(re.findall(r"^(\d+)\. (.+)", fields["Posts"], re.M), key=lambda p: len(p[1]))
    return {"reason": "It is the shortest.", "order": [int(number) for number, _ in posts]}


def archivist(fields: Fields) -> object:
    posts = re.findall(r"^(\d+)\. (.+)", fields["Posts"], re.M)
    return {
        "posts": [{"number": int(n), "kind": "question" if "?" in p else "news"} for n, p in posts]
    }


def planner(fields: Fields) -> object:
    better = re.search(r"Posts at (\d+):00 got", fields.get("Past results", ""))
    return {
        "reason": "Weekday mornings, with a day between posts.",
        "weekdays": ["Mon", "Wed", "Fri"],
        "hour": int(better[1]) if better else 10,
    }


def reviewer(fields: Fields) -> object:
    claim = re.search(r"\b(?:guaranteed|miracle)\b[^.]*", fields["Post"], re.I)
    if claim and claim[0].lower() not in fields["Brief"].lower():
        objection = {
            "kind": "fact",
            "quote": claim[0],
            "reason": "The brief promises no such thing.",
        }
        return {"verdict": "revise", "objections": [objection]}
    return {"verdict": "approve", "objections": []}


def set_reviewer(fields: Fields) -> object:
    first_seen: dict[str, str] = {}
    notes = [
        {"post_number": int(number), "quote": text[:30], "reason": f"Same as post {first}."}
        for number, text in re.findall(r"^(\d+)\. [^«]*«([^»]+)", fields["Posts"], re.M)
        if (first := first_seen.setdefault(text, number)) != number
    ]
    return {
        "summary": "Some posts repeat." if notes else "No post repeats another.",
        "notes": notes[:3],
    }


def spokesperson(fields: Fields) -> object:
    known = fields.get("Plan") or fields.get("Posts")
    if not known:
        return "I plan campaigns, draft posts for you to approve, and remind you when to post."
    return f"The stand-in cannot reason, but this is where things stand: {known[:400]}"


def spreadsheet_reader(fields: Fields) -> object:
    """Agrees with the first guess."""
    header, *columns = fields["First guess"].split(", ")
    return {
        "header_row": int(header.split()[-1]),
        "columns": [dict(zip(("letter", "holds"), c.split("="), strict=True)) for c in columns],
    }
