"""The stand-in's copy: a line for the angle, then facts from the brief and nothing else."""

from zlib import crc32

from sandbox.model.standin import briefs

OPENINGS = {
    "Introduce it": ("Say hello to {}.", "It is time you met {}."),
    "Why it matters": ("Here is why we care so much about {}.", "A word on why {} matters to us."),
    "One detail, up close": ("A closer look at {}.", "The details make {}."),
    "Who it is for": ("We had you in mind with {}.", "Know someone who would like {}?"),
    "Ask the audience": ("What would you like to know about {}?", "Curious about {}? Ask away."),
    "Invite people in": ("Come and see {} for yourself.", "Ready for {}? We are."),
}
_CLOSINGS = ("Tell us what you think.", "More soon.", "Questions are welcome.", "Pass it on.")
_SHORT_NETWORKS = ("X", "Bluesky", "Threads", "Mastodon", "TikTok")


def write(fields: dict[str, str], *, plant_faults: bool) -> str:
    brief, earlier = fields.get("Brief", ""), fields.get("Earlier draft", "")
    angle, network = fields.get("Angle", "Introduce it"), fields.get("Write", "X").split()[0]
    topic, facts = (
        briefs.subject(brief),
        briefs.facts(brief) + briefs.facts(fields.get("Facts", "")),
    )
    order = fields.get("Write", "")
    turn = crc32(f"{angle}{network}".encode())
    if "Chinese" in order or ("language" in order and briefs.is_chinese(earlier or brief)):
        topic = topic if briefs.is_chinese(topic) else "我们的新品"
        facts = [fact for fact in facts if briefs.is_chinese(fact)]
        openings: tuple[str, ...] = ("来认识一下{}。", "今天想和大家聊聊{}。")
        closing = "欢迎在评论区留言。"
    else:
        openings = OPENINGS.get(angle.split(" (")[0]) or [*OPENINGS.values()][turn % len(OPENINGS)]
        closing = _CLOSINGS[turn % len(_CLOSINGS)]
    opening = next(line.format(topic) for line in openings if line.format(topic) not in earlier)
    if any(label.startswith("Undecided") for label in fields) and angle == "Invite people in":
        closing = "Yours for [price]."
    if " thread in " in order:
        text = "\n\n".join([opening, *(facts[:3] or ["Here is the short version."]), closing])
    elif network == "Xiaohongshu":
        text = "\n".join(["新品来了", opening, *facts[:3], closing, "#新品 #好物分享"])
    elif network in _SHORT_NETWORKS:
        text = " ".join([opening, *([facts[turn % len(facts)]] if facts else []), closing])
    else:
        text = "\n\n".join(filter(None, [opening, " ".join(facts[:3]), closing]))
    if network in ("Email", "Newsletter", "Article"):
        text = f"{topic[0].upper()}{topic[1:]}\n{text}"
    text += _extras(fields.get("Layout", ""), [opening, *facts[:2], closing])
    if not plant_faults:
        return text
    if angle == "Introduce it":
        # Too long for a short network however often it is rewritten.
        return f"{text} {' '.join(_CLOSINGS)} " + " ".join(
            line.format(topic)
            for lines in OPENINGS.values()
            for line in lines
            if line not in openings
        )
    return text if earlier else f"{text} Guaranteed to last 99 years."


def _extras(layout: str, lines: list[str]) -> str:
    scenes = (
        f"0:{5 * n:02}-0:{5 * n + 5:02}\nShot: The product, in daylight.\nSay: {line}"
        for n, line in enumerate(lines)
    )
    pieces = {
        "Preview text": lines[0],
        "Slide 1": lines[0]
        + "".join(f"\n=== Slide {n} ===\n{line}" for n, line in enumerate(lines[1:], 2)),
        "Script": "\n\n".join(scenes),
        "First comment": "Ask us anything about it here.",
    }
    return "".join(f"\n=== {name} ===\n{text}" for name, text in pieces.items() if name in layout)
