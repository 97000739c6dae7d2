"""The stand-in's typed replies."""

import re
from collections.abc import Callable
from itertools import cycle

from sandbox.model.standin import briefs
from sandbox.model.standin.drafts import OPENINGS

Fields = dict[str, str]
Role = Callable[[Fields], object]


def intake(fields: Fields) -> object:
    choices = re.findall(r"(\w+) \(", fields["Choices"])
    is_a_question = "question" in choices and not re.search(
        r"\b(?:make|change|add|drop|use|try)\b", fields["Message"], re.I
    )
    topic = re.sub(r"^(?:our|the|an?) ", "", briefs.subject(fields["Message"]), flags=re.I)
    return {
        "subject": topic[0].upper() + topic[1:],
        "intent": "question" if is_a_question else choices[0],
    }


def manager(fields: Fields) -> object:
    brief = fields["Brief"]
    topic = briefs.subject(brief)
    count = int(fields["Number of posts"].split()[0].rstrip(","))
    networks = cycle(briefs.networks(fields.get("Networks", "")) or ["instagram", "facebook", "x"])
    angles = [
        f"{angle} (take {position // len(OPENINGS) + 1})" if position >= len(OPENINGS) else angle
        for position, angle in zip(range(count), cycle(OPENINGS))
    ]
    audience = re.search(r"\b(?:aimed at|audience(?: is|:)) ([^.,\n]+)", brief, re.I)
    tasks = [
        ("analyzer", f"Work out what people want to hear about {topic}", "Useful to a writer", []),
        ("planner", "Choose when each post goes out", "Fits the brief's timing", []),
        ("creator", "Write each post for its network", "Uses only the brief's facts", ["analyzer"]),
        ("reviewer", "Check the set for repeats", "No two posts say the same", ["creator"]),
    ]
    return {
        "goal": f"Tell people about {topic}" if count else f"Report on {topic}",
        "audience": audience[1] if audience else "People who already follow you, and their friends",
        "posts": [{"network": next(networks), "angle": angle} for angle in angles],
        "timing": "",
        "questions": [] if briefs.facts(brief) else [f"What should people know about {topic}?"],
        "tasks": [
            {
                "id": role,
                "role": role,
                "speciality": "",
                "goal": goal,
                "criterion": test,
                "depends_on": needs,
            }
            for role, goal, test, needs in tasks[: len(tasks) if count else 1]
        ],
    }


def analyzer(fields: Fields) -> object:
    facts = briefs.facts(fields["Brief"])
    return {
        "findings": [
            f"Readers will first ask what {briefs.subject(fields['Brief'])} does for them.",
            f"The brief's strongest fact: {facts[0]}" if facts else "The brief gives few facts.",
            "One idea a post is easier to remember than several.",
        ]
    }


def planner(fields: Fields) -> object:
    return {
        "reason": "Weekday mornings, with a day between posts.",
        "weekdays": ["Mon", "Wed", "Fri"],
        "hour": 10,
        "first_day": "",
    }


def reviewer(fields: Fields) -> object:
    claim = re.search(r"\bguaranteed\b[^.]*", fields["Post"], re.I)
    if claim and claim[0].lower() not in fields["Brief"].lower():
        return {
            "verdict": "revise",
            "quote": claim[0],
            "reason": "The brief promises no such thing.",
        }
    return {"verdict": "approve", "quote": "", "reason": "It keeps to the brief."}


def set_reviewer(fields: Fields) -> object:
    first_seen: dict[str, str] = {}
    notes = [
        {"post_number": int(number), "quote": text[:30], "reason": f"Same as post {first}."}
        for number, text in re.findall(r"^(\d+)\. (.+)", fields["Posts"], re.M)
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
