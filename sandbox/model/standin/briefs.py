"""What the stand-in makes of a brief."""

import re

NO_SUBJECT = "our news"
_NETWORKS = (
    r"x|twitter|linkedin|instagram|facebook|threads|tiktok|bluesky|mastodon|xiaohongshu|weibo"
    r"|rednote|小红书"
)
_INSTRUCTION = re.compile(
    rf"\b(?:{_NETWORKS}|posts?|tweets?|captions?|write|plan|promote|launch|campaign|stress|we need"
    r"|should|please|instead|make it|TBD|want|spend|budget|help us|undecided|decided)\b|\?"
    r"|\d ?[ap]m\b|小红书|微博|笔记",
    re.I,
)
_END = r"(?=\s*(?:[:,.!?;\n]|$)| (?:on|for|with|in|at|over|to|this|next|tomorrow|every|and) )"
_SUBJECTS = (
    rf"\b(?:about|announc\w+|promot\w+|launch(?:ing)?(?: of| campaign for)?|advertise|market"
    rf"|compare|bringing out) (?!on |for |it\b)(.{{3,60}}?){_END}",
    rf"\bfor ((?:our|my|the) (?!next|coming).{{3,60}}?){_END}",
    r"^(.{3,40}?) (?:(?:go(?:es)?|went|is|are) (?:live|out)|sells|launches|ships|opens)\b",
    r"「(.+?)」",
    r"[为给](?:我们的)?(.+?)[做写]",
)


def subject(brief: str) -> str:
    for pattern in _SUBJECTS:
        if found := re.search(pattern, brief, re.I):
            return re.sub(r"^my\b", "our", found[1].strip(), flags=re.I)
    return NO_SUBJECT


def facts(brief: str) -> list[str]:
    """The sentences that state something, rather than ask for something."""
    first_request = re.split(r"\n(?:Change|Now asked|Said in the thread)", brief)[0]
    sentences = [s.strip() for s in re.split(r"(?<=[.!?])\s+|(?<=。)|\n", first_request)]
    stated = [
        s
        for s in sentences
        if 8 < len(s) < 140 and not _INSTRUCTION.search(s) and not re.search("[«»]", s)
    ]
    return [s[0].upper() + s[1:] + ("" if s[-1] in ".!。" else ".") for s in stated]


def networks(brief: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"\b(?:{_NETWORKS})\b", brief.lower())))


def is_chinese(text: str) -> bool:
    return len(re.findall(r"[\u4e00-\u9fff]", text)) > len(text) / 4
