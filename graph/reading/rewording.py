"""Tells a wish for other words from talk about a post, and which posts the wish is for."""

import re
from typing import NamedTuple

from copydesk.languages import LANGUAGES
from graph.reading.intents import post_numbers
from graph.reading.manners import POLITELY
from graph.reading.numbers import NUMBER

_CLAUSE_END = re.compile(r"[.;:!?](?:\s|$)|,(?! ?\d)|[，。；：！？\n]| but ", re.I)
_POSTS = rf"(?:(?:posts?|drafts?) #?{NUMBER}(?:(?:, ?| and | & |-| to ){NUMBER})*|第{NUMBER}[条篇])"
_ORDERS = re.compile(
    rf"{POLITELY}(?:(?:and|also|then|now) )?(?:(?:(?:in|on|for) )?{_POSTS} )?"
    r"(?:make(?! sure (?:you|we)| a note)|re(?:write|word|do|phrase|vise|move|place)|shorten"
    r"|lengthen|tighten|trim|add|drop|mention|say|use|change|fix|cut|swap(?! post)|put|try|tone"
    r"|translate|include|start|end|open|lose|lead|focus|emphasi[sz]e|stress|highlight|write|edit"
    r"|update|correct|soften|simplify|turn|avoid|without|only|stop \w+ing"
    r"|(?:don['’]?t|do not|never) (?:say|use|mention|start|end|sound|be|call|put|include)"
    r"|keep (?:it|them) (?:short|brief|simple|under)"
    r"|no (?!problem|need|worries|change|more change|thanks|rush|stock|comment|one|idea)\w+)\b",
    re.I,
)
_CONTENT = re.compile(
    r"\b(?:(?:keep|leave)\b.*\b(?:as(?: it)? is|as they are|alone|the same)|leave it"
    r"|(?:don['’]?t|do not|no need to) (?:change|touch|rewrite|edit|move)|no changes?|love[sd]?"
    r"|like[sd] (?:it|post|the)|perfect|great|nice|lgtm|approve|never ?mind|(?:did|do|went|doing) "
    r"(?:\w+ )?(?:well|better)|(?:is|are|looks?|be|all) (?:good|fine|ok))\b"
    r"|很好|不错|不用改|别改|太[好棒]|喜欢",
    re.I,
)
_WISHES = re.compile(
    r"\b(?:(?:short|long|funni|warm|punchi|simpl|soft|light|tight|bold|clear|friendli|catchi"
    r"|snappi|plain|strong)er|less|fewer|more \w+|too (?!late|bad|early)\w+|again|typo|misspel\w+"
    r"|(?:should(?:n['’]?t| not)?|needs? to|must) (?:say|sound|mention|be|have|start|end|read"
    rf"|include|use)|in (?:{'|'.join(LANGUAGES)})"
    r"|needs? (?:an?|some)(?= (?!picture|image|photo|video)))\b"
    r"|一[点些]|[改加删换更]|重写|去掉|不要|翻译|太.{1,4}了",
    re.I,
)
_OPENS_WITH_POSTS = re.compile(
    rf"{POLITELY}(?:{_POSTS}|(?:all|the \w+ (?:one|post))(?=,))(?P<comma>[,:，：])?", re.I
)
_AS_A_MODEL = re.compile(rf"\b(?:like|than|as|from|match(?:es)?|similar to) {_POSTS}", re.I)
_EXCEPT = re.compile(
    rf"(?:\b(?:except|but not|but|apart from|other than)(?: for)? |除了){_POSTS}", re.I
)
_EVERY_POST = re.compile(r"\b(?:all|every|everything|each|them|both)\b|全部|所有", re.I)


class Rewording(NamedTuple):
    numbers: list[int]
    is_for_all: bool
    spared: list[int]
    # It is in words that can only ask for a change, so it may cost a post its approval.
    is_plain: bool
    # It praises, or asks for no change.
    is_content: bool
    # "Post 3 as a haiku" asks for something, though in no words that are known here.
    opens_with_posts: bool


def read_rewording(text: str) -> Rewording:
    spared = post_numbers(" ".join(_EXCEPT.findall(text)))
    rest = _AS_A_MODEL.sub(" ", _EXCEPT.sub(" ", text))
    clauses = _CLAUSE_END.split(rest)
    content = [c for c in clauses if _CONTENT.search(c) and not _ORDERS.match(c)]
    others = [clause for clause in clauses if clause not in content]
    is_a_wish = any(_ORDERS.match(clause) or _WISHES.search(clause) for clause in others)
    numbers, praised = post_numbers(", ".join(others)), post_numbers(", ".join(content))
    is_for_all = bool(spared) or any(map(_EVERY_POST.search, others))
    opening = _OPENS_WITH_POSTS.match(text)
    return Rewording(
        # "Post 1 is great, but make it shorter" is about post 1.
        numbers=numbers or ([] if is_for_all else praised),
        is_for_all=is_for_all,
        spared=[*spared, *praised],
        is_plain=is_a_wish or bool(opening and opening["comma"] and not content),
        is_content=bool(content) and not is_a_wish,
        opens_with_posts=bool(opening),
    )
