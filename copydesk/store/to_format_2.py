"""From format 1 to format 2, for SQLite, Redis and backups alike. It imports no record class."""

import html
import struct
from collections.abc import Container
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from copydesk.errors import Refused
from copydesk.pictures import cleaned, picture_kind
from copydesk.pictures.containers import READERS
from copydesk.store.plain import Plain, Tables


def records(tables: Tables) -> Tables:
    """Adds, changes and deletes records and their index entries. `tables` is its own copy."""
    for post in tables["post"].values():
        _list_if_unfinished(post)
        _list_by_network(post)
        _list_if_missed_with_no_card(post)
        _chase_if_in_doubt(post)
        _list_if_published(post, tables["published"])
        _note_shown_pictures(post, tables["upload"])
    _link_publications(tables)
    # Slack's copies still hold what `picture` takes out, so it is given new ones.
    tables["upload"].clear()
    _mark_guests_threads(tables)
    _give_threads_a_brand(tables)
    _hand_turns_to_the_reader(tables)
    _convert_timings(tables)
    for id, arrival in tables["inbox"].items():
        if not arrival.fields["handled"]:
            tables["pending_brake"][id] = Plain({"id": id, "posts": None}, {"every post": 0})
    for id, kit in tables["kit"].items():
        if latest := _corrections(kit):
            tables["corrections"][id] = Plain({"id": id, "latest": latest})
    _ask_for_a_recheck(tables)
    _list_held_posts(tables)
    # The plain settings give each network one connection, which has the network's id.
    for publication in tables["publication"].values():
        publication.fields["connection"] = publication.fields["network"]
    # Last, since the steps above read a post's fields where format 1 kept them.
    for post in tables["post"].values():
        group_fields(post.fields)
    for dropped in tables["import"].values():
        for row in (dropped.fields["preview"] or {}).get("first_rows", ()):
            group_fields(row)
    return tables


def _ask_for_a_recheck(tables: Tables) -> None:
    """Format 2 checks more. Like any change to the kit, this holds a post until it is rechecked."""
    change = {"id": "1", "number": 1, "scope": "workspace", "thread": "", "difference": {}}
    tables["kit_change"]["1"] = Plain(change, {"open": 1})
    tables["last_kit_change"]["last"] = Plain({"id": "last", "number": 1})


def _mark_guests_threads(tables: Tables) -> None:
    """Format 1 kept a person's standing only in their turns. The asker's latest one decides."""
    standings = {}
    for turn in sorted((turn.fields for turn in tables["turn"].values()), key=lambda t: t["at"]):
        standings[turn["thread"], turn["by"]["id"]] = turn["by"]["standing"]
    for thread, campaign in tables["campaign"].items():
        if standings.get((thread, campaign.fields["asker"])) == "guest":
            tables["guest_thread"][thread] = Plain({"id": thread})


def _give_threads_a_brand(tables: Tables) -> None:
    """There was one kit, which keeps its id as the workspace's brand's."""
    for thread in tables["campaign"]:
        index = f"threads in:{thread.partition(':')[0]}"
        tables["belonging"][thread] = Plain({"id": thread, "brand": "workspace"}, {index: 0})


def _list_held_posts(tables: Tables) -> None:
    for id, pause in tables["pause"].items():
        held = pause.fields.pop("held")
        for post in () if pause.fields["resumed_by"] else (tables["post"][post] for post in held):
            due_at = post.fields["at"] or pause.fields["at"]
            fields = {"id": post.fields["id"], "pause": id, "due_at": due_at}
            score = datetime.fromisoformat(due_at).timestamp()
            tables["held"][post.fields["id"]] = Plain(fields, {f"pause:{id}": score})


def _hand_turns_to_the_reader(tables: Tables) -> None:
    """A message that still waited, or had failed, goes back to the inbox with its words."""
    for id, campaign in tables["campaign"].items():
        campaign.fields.pop("last_asked", None)
        if lacks_a_network := tables["turn"].get(campaign.fields.pop("incomplete_request", "")):
            _leave_open(tables, id, lacks_a_network.fields, "Which network is that for?")
    for id, turn in list(tables["turn"].items()):
        fields = turn.fields
        if fields["kind"] not in ("message", "change"):
            continue
        view = tables["view"].get(id)
        is_answered = view is not None and view.fields["shows"] != "notice"
        notice = tables["notice"].get(id)
        has_a_retry = notice is not None and notice.fields["failed_attempt"] is not None
        is_unread = not is_answered and (
            fields["state"] == "open" or (fields["state"] == "failed" and has_a_retry)
        )
        is_rewriting = fields["state"] == "open" and fields["claimed"]
        fields["kind"] = "rewrite" if is_rewriting else "message"
        if is_rewriting:
            continue
        if not is_unread:
            fields["state"], turn.indexes = "done", {}
            continue
        del tables["turn"][id]
        at, has_failed = (
            datetime.fromisoformat(fields["at"]).timestamp(),
            fields["state"] == "failed",
        )
        arrival = {
            "id": id,
            "thread": fields["thread"],
            "user": fields["by"]["id"],
            "at": fields["at"],
            "text": html.escape(fields["text"], quote=False),
            # A new attempt, so that the graph does not take up the checkpoint of the old one.
            "attempt": fields["attempt"] + (not has_failed),
            "handled": has_failed,
        }
        waits = dict.fromkeys(("open", f"open:{fields['thread']}:messages"), at)
        tables["inbox"][id] = Plain(arrival, _expiry(fields["at"]) if has_failed else waits)
        if fields["pictures"]:
            _leave_open(tables, fields["thread"], fields | {"text": ""}, "")


def _leave_open(tables: Tables, thread: str, turn: dict[str, Any], question: str) -> None:
    about = {name: turn[name] for name in ("by", "at", "text", "pictures")}
    open_question = {"id": turn["id"], "words": question, "about": about}
    conversation = {"id": thread, "at": turn["at"], "question": open_question}
    if question:
        # The reader learns what an answer completes only from the exchanges.
        outcome = f'{{"kind": "post_exactly"}} and was not done: {question}'
        exchange = {"name": turn["by"]["name"], "text": turn["text"], "outcome": outcome}
        conversation["exchanges"] = [exchange]
    tables["conversation"][thread] = Plain(conversation, _expiry(turn["at"]))


def _expiry(at: str) -> dict[str, float]:
    return {"expires": (datetime.fromisoformat(at) + timedelta(days=30)).timestamp()}


def _convert_timings(tables: Tables) -> None:
    """A plan had one timing for all of its posts. Their times are worked out when it is run."""
    for pitches in tables["pitches"].values():
        for name in ("launch", "own_times"):
            pitches.fields["order"]["timing"].pop(name, None)
    for plan in sorted(
        (plan.fields for plan in tables["plan"].values()), key=lambda p: p["version"]
    ):
        outline = plan["outline"]
        timing, posts = outline["timing"], outline["posts"]
        if words := outline.pop("timing_words", None):
            outline["notes"].append(f"I found no date in “{words}”, so check each post's day.")
        own_times = list(timing.pop("own_times", {}).items())
        if timing["days"]:
            timing["start"] = timing["end"] = None
        elif timing["start"] and not (timing["weekdays"] or timing["end"] or timing["span_days"]):
            timing["every"] = "day"
        for position, post in enumerate(posts if own_times else ()):
            weekday, times = own_times[position % len(own_times)]
            post["timing"] = timing | {"weekdays": [int(weekday)], "times": times}
        if timing.pop("launch", False) and timing["start"]:
            _open_with_a_launch(outline)
            if plan["state"] not in ("replaced", "cancelled"):
                tables["campaign"][plan["thread"]].fields["launch"] = _launch_now(tables, plan)
        for post in posts:
            post.get("timing", {}).pop("launch", None)
        if own_times:
            timing["times"] = []


def _open_with_a_launch(outline: dict[str, Any]) -> None:
    timing, posts = outline["timing"], outline["posts"]
    outline["launch"] = timing["start"]
    if timing["end"] or timing["span_days"]:
        return
    next_day = str(date.fromisoformat(timing["start"]) + timedelta(days=1))
    first_day = {"zone": timing["zone"], "days": [timing["start"]], "times": timing["times"][:1]}
    networks = len({post["network"] for post in posts})
    for position, post in enumerate(posts):
        later = post.get("timing", timing) | {"start": next_day}
        post["timing"] = first_day if position < networks else later


def _launch_now(tables: Tables, plan: dict[str, Any]) -> str:
    """It may have been moved, which only its posts knew."""
    zone = ZoneInfo(plan["outline"]["timing"]["zone"])
    own = [post.fields for post in tables["post"].values() if post.fields["plan"] == plan["id"]]
    days = [
        datetime.fromisoformat(post["at"]).astimezone(zone).date() for post in own if post["at"]
    ]
    return str(min(days, default=plan["outline"]["launch"]))


def group_fields(post: dict[str, Any]) -> None:
    def take(*names: str, **renamed: str) -> dict[str, Any]:
        old_names = {name: name for name in names} | renamed
        return {new: post.pop(old) for new, old in old_names.items() if old in post}

    approval = take("is_outdated", by="approved_by")
    assignment = take(to="assignee", decides="assignee_decides")
    checks = take("problems", "limit", "cites", "rests_on")
    post["approval"] = approval if approval["by"] else None
    post["assignment"] = assignment if assignment["to"] else None
    post["checks"] = checks if post.pop("is_checked") else None
    post["route"] = take("via", "why_a_reminder")
    if post["route"].get("via"):
        post["route"]["connection"] = post["network"]
    post["delivery"] = take(
        "warn_at", "chase_at", "reminder", "publication", "skipped_by", "trouble", "backlog"
    )
    post["live"] = take("link", "results", parts="parts_live")
    post["kit_marks"] = take("corrections", last_change="kit_change")
    post["learning"] = take("fixes", "lesson")


def _list_if_unfinished(post: Plain) -> None:
    if post.fields["state"] not in ("posted", "skipped"):
        post.indexes["unfinished"] = post.indexes["unlisted"] = post.indexes["all"]


def _list_by_network(post: Plain) -> None:
    for name in ("all", post.fields["state"]):
        post.indexes[f"{name} on:{post.fields['network']}"] = post.indexes["all"]


def _list_if_missed_with_no_card(post: Plain) -> None:
    if post.fields["state"] == "missed" and not post.fields["card"]:
        post.indexes[f"without a card:{post.fields['thread']}"] = post.indexes["all"]


def _list_if_published(post: Plain, published: dict[str, Plain]) -> None:
    fields = post.fields
    times = [change["at"] for change in fields["history"] if change["action"] == "posted"]
    if fields["state"] == "posted" and (at := times[-1] if times else fields["at"]):
        index = {"brand:workspace": datetime.fromisoformat(at).timestamp()}
        published[fields["id"]] = Plain({"id": fields["id"], "brand": "workspace", "at": at}, index)


def _link_publications(tables: Tables) -> None:
    """So that `show results` can fetch the figures of what went out before the upgrade."""
    for id, publication in tables["publication"].items():
        published = tables["published"].get(publication.fields["post"])
        if published and publication.fields["done"]:
            published.fields["publication"] = id


def _chase_if_in_doubt(post: Plain) -> None:
    if post.fields["state"] == "unknown" and post.fields["trouble"]:
        post.fields["chase_at"] = post.fields["at"]
        post.indexes["alarm"] = post.indexes["all"]


def _note_shown_pictures(post: Plain, uploaded: Container[str]) -> None:
    fields = post.fields
    if not (files := {picture["file"] for picture in fields["pictures"]}):
        return
    fields["shown_pictures"] = sorted(file for file in files if file in uploaded)
    waits = fields["card"] and fields["state"] in ("draft", "missed") and not fields["approved_by"]
    if waits and files != set(fields["shown_pictures"]):
        post.indexes["picture unseen"] = post.indexes["all"]


def _corrections(kit: Plain) -> list[dict[str, object]]:
    """So that words written before the upgrade are held against a price that changed before it."""
    return [
        {"change": 1, "old": entry["replaces"], "new": entry["text"]}
        for entry in kit.fields["entries"]
        if entry["kind"] == "fact" and entry["replaces"]
    ]


def picture(name: str, content: bytes) -> bytes:
    """What to keep under the same name. After an interruption it is given its own result."""
    with suppress(Refused):
        return cleaned(content)
    # One that is too large to decode can still lose its tags. A damaged one stays as it is.
    with suppress(KeyError, ValueError, IndexError, struct.error):
        return bytes(READERS[picture_kind(content) or ""](content).bare)
    return content
