"""What kind of number a figure is: a bound, an average, a share of people, a price per head."""

import re

from copydesk.checks.claims.records import Figure
from copydesk.checks.claims.text import words

_PER = r"_(?: an? \w+| ?/ ?\w+)?(?: per | ?/ ?| an? | for (?:the |your |an? )?(?:whole |entire )?)"
# Each is read in a figure's clause, with "_" standing for the figure.
_CUES = {
    "most": r"(?:up to|as \w+ as|max(?:imum)?(?: of)?|最[多高长]\w{0,3}|[高长]达|至多|低至) ?_",
    "least": r"(?:(?<!pick )(?<!choose )(?<!down )(?<!up )from|start(?:s|ing)? at|as \w+ as"
    r"|最[快低少]\w{0,3}"
    r"|低至) ?_(?! to\b)|_(?: \w+)? or more|_起",
    "planned": r"\b(?:goal|target|aim(?:ing)?|hop(?:e|ing)|(?<!\w )plan:|plan(?:ning| to))(?!\w)"
    r"|\braise _|目标|计划",
    "done": r"\b(?:already|so far|now \w+ _|raised|reached|(?:'ve|have) (?:hit|\w+ed))\b|已",
    "typical": r"averag|typical|median|平均",
    "all": r"\b(?:every(?:one|thing)|always|guaranteed _|flat _|sitewide)|全[场部店]|一律"
    r"|\b(?:every|all) (?!day|week|month|year|time)(?:[\w-]+ ){1,6}_",
    "share": r"_ (?:of (?:\w+ ){0,3}?)?(?:said|say|reported|felt|agreed|saw|found|would)\b"
    r"|_ of (?:\w+ ){0,2}(?:\w+(?:er|ent|ant)s|people|teams)\b"
    r"|_的?(?:人|表示|认为|觉得|[^\W的]{0,3}[户者员生长客])",
    "change": r"\bby (?:\w+ ){0,2}_"
    r"|_ (?:more|less|[a-z]+er(?= (?:than|on|in|at|with|and|a|per)\b|\W*$))\b"
    r"|(?:提[升高]|增[长加]|降低|减少|下降)了?_",
    "level": r"\b(?:fell|dropped|down|cut|rose)\b[^_]{0,30} to _",
    "per head": rf"{_PER}(?:person|head|adult|guest|user|seat|agent|employee|member)\b|_ ?pp\b"
    r"|_[/每一][人位]|(?:每[人位]|人均|单人)\w{0,2}_",
    "shared": rf"{_PER}(?:team|family|household|group|couple|two|car|tent|pitch|room|table)\b"
    r"|_[/每一][间桌车组]|(?:每[间桌车组顶]|[两双]人|全家|一大一小\W?)\w{0,2}_",
    "before": r"_ (?:before|ahead|in advance)|提前_",
    "after": r"_ (?:after|later)\b|_[之以]?后",
    "interval": r"\bevery _|每隔?_",
    "us dollars": r"\bus_|_ ?usd\b",
    "other dollars": r"\b(?:a|au|nz|ca?|s|hk)_|_ ?(?:aud|nzd|cad)\b",
    "switched on": r"_.* with (?:\w+ ){1,2}on\b(?! (?:the|an?|y?our)\b)|开启?降噪",
    "switched off": r"_.* with (?:\w+ ){1,2}off\b|关闭?降噪",
    "each": r"\b(?:each|per) (?:serving|portion|cup|bud|side|way)|_ each\b|\beach of\b"
    r"|每[份杯只]|单程",
    "whole": r"_.* (?:(?:whole|entire) (?:bottle|pack|box|bag|jar|set)|in total|altogether"
    r"|round[ -]trip|(?:per|a) pair)|combined _|整[瓶盒袋箱]|往返",
    "to date": r"\b(?:since|so far|to date|and counting)\b|累计|至今",
    "one period": r"\b(?:last|this|(?:in )?a single|in one) (?:year|month|week|day)\b"
    r"|^\W*in 20\d\d\b|去年|上个?月|今年|单[日月]|一[年天]就?[卖售]",
    "full charge": r"\b(?:full|fully|100%)\b[^%_]{0,20} in _|充满",
    "part charge": r"\d(?<!100)% (?:\w+ )?in _|_充?[至到]\d\d%",
    "five stars": r"_\+? (?:five|5)[ -]star|_\w?五星",
    "difference": r"_ (?:short|fast|quick|soon|long|light|thinn|quiet|small)er\b|[快轻薄短]了_",
    "tail": r"\bp9\d\b|worst[ -]case|\bpeak\b",
    "off": r"_ (?:off|discount|credit|voucher)\b|\bsaves?(?: you)? _|[减省]_|优惠_",
    "paid": r"\b(?:for|costs?|pay)(?: just| only)? _(?! off| less)|(?:付|售价|定金|只要|仅需)_"
    r"|_定金",
    "former": r"\b(?:(?:down|up) from|was) _|\b(?:cut|fell|dropped|reduced)\b.* from _.* to \S*\d"
    r"|原价_|从_\w{0,2}[到至]",
    "current": r"\b(?:now|just|only|sav(?:es?|ing)|down to) _|_ back\b"
    r"|(?:现价|到手价?|只要|仅需?|[节省]省?了?)_",
}
# What the post says, then what the source says, where both cannot be true of one figure.
_AT_ODDS = {
    "over": {"most", "under"},
    "under": {"least", "over"},
    "least": {"most"},
    "most": {"least"},
    "all": {"most", "least", "typical"},
    "current": {"former"},
    "paid": {"off"},
    "tail": {"typical"},
    "interval": {"under"},
    "done": {"planned"},
    "change": {"share", "level", "former"},
    "share": {"change"},
}
_PORTION = re.compile(r"_(?: [a-z]+){0,3}? per ([a-z]+)|\b(?:each|every) (serving|portion|scoop)\b")
_WISH = re.compile(
    r"\b(?:needs?|looking for|seeking|recruiting|goal|target|aim(?:ing)?|hop(?:e|ing)|want"
    r"|help us|let's|trying to)\b|需要|招募|目标|希望|计划|征集|争取"
)
_PLACES = words("venue site location office company account property")
_BULK = words("kg kilo litre liter")
_SHIFTS = words("save lessening increase")
_OPPOSITES = [
    {"per head", "shared"},
    {"before", "after"},
    {"us dollars", "other dollars"},
    {"switched on", "switched off"},
    {"each", "whole"},
    {"full charge", "part charge"},
    {"to date", "one period"},
]


def qualifiers(clause: str, sentence: str) -> frozenset[str]:
    found = {name for name, cue in _CUES.items() if re.search(cue, clause)}
    found |= {"wished for"} if _WISH.search(sentence) else set()
    portion = _PORTION.search(clause)
    named = words(portion[1] or portion[2]) if portion else ()
    return frozenset(found | {f"/{word}" for word in named})


def _other_portion(ours: frozenset[str], theirs: frozenset[str], fact: Figure) -> bool:
    """Whether it is per flush here and per kit in a source that speaks of both."""
    said, given = ({name[1:] for name in side if name[:1] == "/"} for side in (ours, theirs))
    per_place = "per head" in theirs - ours and said & _PLACES
    distinct = said & fact.nearby or (said and given & _BULK) or per_place
    return bool(given and distinct) and said.isdisjoint(given)


def at_odds(said: Figure, fact: Figure) -> bool:
    """Whether the post keeps a fact's number but changes what kind of number it is."""
    if "goal" in fact.qualifiers and "wished for" not in said.qualifiers:
        return True
    if said.value != fact.value:
        return False
    ours, theirs = said.qualifiers | {said.hedge}, fact.qualifiers | {fact.hedge}
    if "before" in ours & theirs:  # "up to 48 hours ahead" is "at least two days ahead"
        return False
    if "five stars" in ours - theirs or _other_portion(ours, theirs, fact):
        return True
    if "difference" in ours - theirs and not (
        fact.unit in ("percent", "times") or theirs & {"change", "off"} or _SHIFTS & fact.nearby
    ):
        return True  # a crossing of 25 minutes is not 25 minutes shorter
    if "most" in theirs - ours and "#saving" in fact.about:  # "up to 30% off" is no "30% off"
        return True
    if "all" in ours - theirs and fact.about & {"#student", "#child"} - said.nearby:
        return True
    if any(pair & ours - theirs and pair & theirs - ours for pair in _OPPOSITES):
        return True
    if fact.unit not in ("percent", "times"):
        ours -= {"share"}
    return any(_AT_ODDS.get(name, set()) & theirs - ours for name in ours - theirs)
