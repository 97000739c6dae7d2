"""What kind of number a figure is: a bound, an average, a share of people, a price per head."""

import re

from copydesk.claims.records import Figure

_PER = r"_(?: an? \w+| ?/ ?\w+)?(?: per | ?/ ?| an? | for (?:the |your |an? )?(?:whole |entire )?)"
# Each is read in a figure's clause, with "_" standing for the figure.
_CUES = {
    "most": r"(?:up to|as \w+ as|max(?:imum)?(?: of)?|最[多高长]\w{0,3}|[高长]达|至多|低至) ?_",
    "least": r"(?:(?<!pick )(?<!choose )from|start(?:s|ing)? at|as \w+ as|最[快低少]\w{0,3}"
    r"|低至) ?_(?! to\b)|_(?: \w+)? or more|_起",
    "planned": r"\b(?:goal|target|aim(?:ing)?|hop(?:e|ing)|plan(?::|ning| to))(?!\w)|目标|计划",
    "done": r"\b(?:already|so far|now \w+ _|raised|reached|(?:'ve|have) (?:hit|\w+ed))\b|已",
    "typical": r"averag|typical|平均",
    "all": r"\b(?:every(?:one|thing)|always|guaranteed _|flat _|sitewide)|全[场部店]|一律"
    r"|\b(?:every|all) (?!day|week|month|year|time)(?:[\w-]+ ){1,6}_",
    "share": r"_ (?:of (?:\w+ ){0,3}?)?(?:said|say|reported|felt|agreed|saw|found|would)\b"
    r"|_ of (?:\w+ ){0,2}(?:\w+(?:er|ent|ant)s|people|teams)\b"
    r"|_的?(?:人|表示|认为|觉得|[^\W的]{0,3}[户者员生长客])",
    "change": r"\bby (?:\w+ ){0,2}_|_ (?:more|less|(?!aft|ov|und|p|wat)[a-z]+er)\b"
    r"|(?:提[升高]|增[长加]|降低|减少|下降)了?_",
    "level": r"\b(?:fell|dropped|down|cut|rose)\b[^_]{0,30} to _",
    "per head": rf"{_PER}(?:person|head|adult|guest|user|seat|agent|employee|member)\b|_ ?pp\b"
    r"|_[/每一][人位]|(?:每[人位]|人均|单人)\w{0,2}_",
    "shared": rf"{_PER}(?:team|family|household|group|couple|two|car|tent|pitch|room|table)\b"
    r"|_[/每一][间桌车组]|(?:每[间桌车组顶]|[两双]人|全家)\w{0,2}_",
}
# What the post says, then what the source says, where both cannot be true of one figure.
_AT_ODDS = {
    "over": {"most", "under"},
    "under": {"least", "over"},
    "least": {"most"},
    "most": {"least"},
    "all": {"most", "least", "typical"},
    "per head": {"shared"},
    "shared": {"per head"},
    "done": {"planned"},
    "change": {"share", "level"},
    "share": {"change"},
}


def qualifiers(clause: str) -> frozenset[str]:
    return frozenset(name for name, cue in _CUES.items() if re.search(cue, clause))


def at_odds(said: Figure, fact: Figure) -> bool:
    """Whether the post keeps a fact's number but changes what kind of number it is."""
    if said.value != fact.value:
        return False
    ours, theirs = said.qualifiers | {said.hedge}, fact.qualifiers | {fact.hedge}
    if "most" in theirs - ours and "#saving" in fact.about:  # "up to 30% off" is no "30% off"
        return True
    if "all" in ours - theirs and fact.about & {"#student", "#child"} - said.nearby:
        return True
    return any(_AT_ODDS.get(name, set()) & theirs - ours for name in ours - theirs)
