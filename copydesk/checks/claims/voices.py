"""Finds words put in someone's mouth: quotations, hearsay and first-person experience."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from copydesk.checks.claims.records import Span
from copydesk.checks.claims.text import before, fold, has_chinese, matches_in

_QUOTED = re.compile(
    r'"([^"\n]{2,400})"|“([^“”]{2,400})”|「([^「」]{2,400})」'
    r"|(?<!\w)'((?:[^'\n]|(?<=\w)'(?=\w)){8,300})'(?!\w)"
)
_SAYS = (
    r"(?:says?|said|writes|wrote|tells|tell us|told|puts? it|raves?|raved"
    r"|calls|call(?:ed|ing)? (?:it|us|them|this|the)|(?<!is )(?<!'s )called \w+"
    r"|describ\w+|dubbed|hailed|saying|adds|explains"
    r"|according to|words|review(?:er)?s?|customers?|feedback)"
)
_SAYS_ZH = "(?:说|表示|评价|反馈|留言|感叹|感慨|直呼|原话|告诉|写道|坦言|称赞)"
_SAID_BEFORE = re.compile(
    rf"\b{_SAYS}\b(?:[^.!?\n\"”]|\.(?= \d)){{0,30}}\n{{0,2}}$"
    rf"|(?:{_SAYS_ZH}|称|夸|誉为)(?:我们?)?[它其这道是为:， ]{{0,3}}$"
)
_SAID_AFTER = re.compile(
    rf"(?![, ]{{0,2}}you)[, ]{{0,2}}(?:(?:[\w']{{1,20}}|\w\w?\.) ){{0,4}}{_SAYS}\b"
    rf"|[，,]?\w{{0,12}}{_SAYS_ZH}"
)
_SIGNED = re.compile(
    r"\s{0,2}(?:[-—―~]{1,2}+ ?(?:[A-Z]|an? |one |[^\x00-\x7f](?!\w{0,8}[你了吗]))|\([A-Z]|[⭐★])"
)
_NOT_A_WITNESS = re.compile(
    r"\b(?:you|who|never|that|(?<!like )(?<!likes )(?<!has this )to|if|ever|nothing"
    r"|they) (?:\w+ )?(?:says?|said)\W{0,3}$"
    r"|\b(?:(?:ones?|ke[ep][pt]|stop|start|of|from|been|be|person|friend|voice) saying"
    r"|(?:told|tells?) yourself)\W{0,3}$"
    r"|(?:^|[.!?] )say\b[^.!?]*$"
    r"|(?:别再?|你|对\w{1,5}|跟\w{1,5}|谁|不再|常|俗话|[会想只总老爱])说\W{0,2}$"
)
_FAMILIAR = re.compile(
    r"we've all|familiar|\bever\b|\bno (?:one|more)\b|nobody|last words|\bmyth|yourself"
    r"|disagree|not true|think again|repeat after"
    r"|\byou(?:'ve)? (?:sa|th[io]|hear)|是不是|你也|别再"
)
# What introduces words for the reader to say, or a slogan, and so quotes nobody.
_PROMPT = re.compile(
    r"\b(?:you\w*|me|try|type|ask|say|myth|tip|prompt|motto|mantra|rule|pov|words?(?! for)"
    r"|theme|topic"
    r"|title"
    r"|comment|reply|lies?|excuses?|heard|draft|option|step)\b[^.!?\n]{0,20}:\s*$"
    r"|你|主题|口号|误区|错觉|话术|谎言|借口"
)
_ASKED = re.compile(r'[^"”.]{0,60}\?["”]')
_NAME = re.compile(
    r"[,\s]{0,2}(?:[-—―–~]{1,2} ?|says |said )(?:Dr\.? )?([A-Z][a-z]{2,20})\b"
    r"|[, ]{1,2}([A-Z][a-z]{2,20})(?: [A-Z]\w{0,20})? (?:says|said)"
)
_HEARSAY = re.compile(
    r"\b(?:customers|users|parents|students|patients|players|readers|clients|reviewers"
    r"|guests|critics|testers|members|experts|regulars)"
    r" (?:\w+ )?(?:say|tell us|told us|telling us|rave|raving|swear|agree|call it)\b"
    r"|\b(?:calls|(?<!we )called|describe[sd]|hail(?:s|ed)|dubbed) (?:it|us|them) (?=an?\b|as|the)"
    r"(?!a (?:day|night))|(?<!\byou )\b(?:told|tells) (?:us|me)\b"
    r"|\b(?:founder|ceo|chef|director|owner) (?:\w+ ){0,2}(?:says|said)\b"
    r"|(?<!\bit )\b(?:puts? it|says|said|explains|writes|wrote):(?=\s{1,2}\w)|\bin the words of"
    r"|正如.{1,8}所说"
    r"|(?:闺蜜|同事|朋友|老公|男友|室友|我妈)都?[说夸]"
    r"|(?:用户|顾客|客户|粉丝|用过的|吃过的)\w{0,3}(?:都说|都夸|反馈|表示|一致好评)"
)
# Whatever else "I" does is taken for experience, since no list of doings is ever complete.
_DISCOURSE = (
    r"(?:think|thought|believe|hope|want|wish|wonder|know|mean|guess|bet|promise|say|said|ask|tell"
    r"|see\b|like\b|recommend|agree|hear\b|share|sharing|wr[io]te|writing|announc|invit"
    r"|suggest|wait|need|learning|get (?:it|asked)\b"
    r"|can't wait|couldn't be|will|would|can\b(?!')|could\b|should|might|must|going"
    r"|look(?:ing)?\b|speak|host"
    r"|hiring|join(?:ing)?\b|excit|thrill|delight|pleas|honou?r|proud|happy|glad|grateful|thank"
    r"|curious|sorry|sure|here|tired|interest|refuse|not\b|do\W|founded|keep (?:hear|see)"
    r"|love (?:how|that|this|see|hear)"
    r"|an?\b|some\b|the\b|in\b|\w+ to\b(?<!switched to)(?<!used to)(?<!went to))"
)
_ADVERBS = (
    r"(?: (?:been|\w{2,12}ly|just|never|already|now|so|still|also|often|always|don't)\b){0,3}+"
)
_DID = r"(?:\w{2,12}[^e\W]ed|ran|took|brought|bought|went|got|had|came|did|spent|wore|slept|gave)"
_FAMILY = r"(?:kids?|children|son|daughter|toddler|baby|twins|parents|wedding|honeymoon|dog|cat)"
_LATELY_ZH = r"(?:上周[末六日]?|上个?月|上次|昨[天晚]|前[几两]天|前阵子|那天)"
_EXPERIENCE = re.compile(
    rf"\bi(?:'ve|'m| have(?:n't)?\b| am\b| had\b| was\b)?+{_ADVERBS} (?!{_DISCOURSE})[a-z']{{2,15}}"
    # So is whatever is "my", short of an opinion or the writer's own work.
    r"|(?<!hold )\bmy (?!(?:\w+ )?(?:advice|take|tip|question|point|guess|view|opinion|answer"
    r"|rule|name|dm|team|inbox|door|thank|colleague|co-?founder|talk|session|bio|profile"
    r"|newsletter|post|book|favou?rite|top|goal|pick|lesson|spot|seat|network|thought|latest|next"
    r"|new\b))\w+"
    r"|\b(?:mine|ours) (?:has|was|lasted|still|arrived)|\bi(?:'ll| will|'d| would)(?: never|n't)"
    r"|\b(?:(?!ask|join|messag|email)\w{2,12}ed|got|kept|gave|won|gets|keeps|saves"
    r"|helps|works? for)"
    r" me\b|\bmy new (?:go-to|holy grail|favou?rite)|\bfrom experience|\bpersonally \w+ed\b"
    r"|\bas an? (?:[\w-]+ ){1,3}myself|\b(?:speaking as|as someone who)\b"
    r"|\bjust (?:got|came) back from"
    r"|作为(?:一[个名位])?\w{0,3}(?:顾客|用户|会员|粉丝?|学员)|带(?:娃|孩子|爸妈)\w{1,3}了"
    r"|\bhaving (?:used|tried|worn|tested)|\bour (?:own )?(?:team|office) has been \w+ing"
    r" (?:\w+ )?(?:it|these|them)\b"
    r"|我家?(?:女儿|儿子|孩子|娃|宝宝|[爸妈]|老[公婆]|猫|狗)"
    r"|\bwe(?:'ve| have) been (?:using|wearing|drinking|\w+ing (?:\w+ ){1,4}(?:with|on) \w+ since)"
    r"|\bwe(?:'ve| have)? (?:tested|rode|wore|took|used|drove|ate|drank|played|cooked)"
    r" (?:it|this|these|them|one|ours)\b(?! (?:with|on|across) \d)|\bwe've had (?:one|ours|it)\b"
    r"|\bour own (?:home|office|kitchen)|\bwe (?:switched|put|started) our own \w+ (?:to|on)\b"
    # A "we" with a family, or with a weekend behind it, is a customer.
    rf"|\bwe {_DID} (?:[\w'-]+ ){{0,6}}?our (?:\w+ )?{_FAMILY}\b"
    rf"|\bwe {_DID} (?:[\w'-]+ ){{1,4}}(?:on|in|at|for) our own (?!\w*(?:shop|kitchen|lab|factory))"
    r"|\bwe (?:took|brought|went|visited|spent|booked|camped|came|drove|ordered|hired|joined)\b"
    r"(?=[^.!?\n]{0,70}\b(?:last (?:night|weekend|\w+day|summer|winter)|yesterday|on holiday))"
    r"|\bwe(?:'ve| have)? (?:tried(?! to| (?:our|some|hard))"
    r"|bought(?! from)|stayed|switched to|got ours)\b"
    r"|\bsince we (?:had|got|switched|joined|moved in|signed up)\b"
    r"|\bour (?:own )?(?:kid|son|daughter|toddler|baby|dog|cat|pup(?:py)?|beagle|spaniel|terrier"
    r"|bill)s? (?:\w+ )?(?:ha|\w+ed\b|(?:love|lick|eat|sleep|refuse|wear|ask|beg)s?\b)"
    # Diary style drops the "I": "Took these out last weekend".
    r"|(?:^|(?<=[\n.!?] )|(?<=\n))(?:just |finally )?(?:took|tried|wore|bought|got|made|used|tested"
    r"|had|ran|rode|spent|stayed|ordered|picked|switched|played|finished|cooked|ate|drank"
    r"|installed|been \w{2,12}ing) "
    r"(?=(?:to |up )?(?:my|mine|these|this|it|them|one)\b)(?![^.!\n]{0,80}\?)"
    rf"|(?:^|(?<=[\n.!?] )|(?<=\n))(?:just |finally )?(?!(?:made|built|\w+ed) (?:by|for|in|with)\b)"
    rf"{_DID} (?=(?:(?!\byou)[^.!?\n]){{0,90}}\b(?:myself|me|honestly|never looked back"
    r"|last (?:night|weekend|\w+day)|yesterday)\b)"
    r"|\bour (?:\w+ ){1,2}(?:has|have) been (?:on|using|eating|wearing"
    r"|taking) (?:it|th[ie]s)"
    rf"|{_LATELY_ZH}(?:我(?!们)|[刚才就]?(?:[带和跟陪给路顺下]\w{{0,5}})?"
    r"(?:[买入去试吃喝住用找穿戴骑]|收到|体验|打卡|报[了名]))|[去前]年我(?!们)"
    r"|回购|亲测|(?<!三方)(?<!验室)实测(?!数据)|自用|空瓶|亲身|本人\w{0,12}?[用试了过着]|用下来|用了(?:之|以)?后"
    r"|(?!试了\d+次)(?:[用吃喝穿敷戴涂试住玩练学跑骑睡看戒](?:了|过)|入手|到手|买回来)快?"
    r"(?:[\d一两二三四五六半几]{1,3}个?多?[天周月年次晚瓶盒片杯支包袋节]|大半|一[阵段])"
    r"(?!，?(?:的?时间|把|才|修|打磨|研发))"
    r"|(?<![自给诉信])我(?!们|[想来要会懂问])[^，。!?\n”你太]{0,12}?"
    r"(?:(?<![为除])了(?!解)|(?<![不错超通难])过|[用吃喝穿戴敷涂试][完上着]|入手|一直|每天|在用"
    r"|已经"
    r"|用[它这]|离不开)|小编[^，。]{0,4}[试用吃喝]|自从[^，。]{0,3}[用换买吃喝]"
    r"|我们[^，。]{0,4}都在用"
    r"|我的?(?:皮肤|脸|痘|头发|毛孔|睡眠)|已经?入手|被(?:同事|闺蜜|朋友)\w{0,3}[问夸]"
)
_QUESTION = re.compile(
    r"(?:^|[\n.!?:)])\W*(?:does|do|is|are|will|can|could|should|how|what|when|where)\b[^.!?\n]*$"
)
_SOMEONE_ELSE = re.compile(
    r"(?:你|欢迎|\d[只位名]|用户|[试验]者|[他她]"
    r"|\b(?:if|[sc]h?ould|can|may|do|did|am|me:|pov:) )\w{0,2}$"
)


class Quotation(NamedTuple):
    start: int
    end: int
    attributed: bool
    speaker: str


def quotations(original: str) -> Iterator[Quotation]:
    text = fold(original)
    for match in _QUOTED.finditer(text):
        start, end = match.span(match.lastindex or 0)
        said, lead = text[start:end], before(text, match.start(), 60)
        tail = original[match.end() : match.end() + 60]
        length = len(said) // 2 if has_chinese(said) else len(said.split())
        reported = _SAID_BEFORE.search(lead) and not _NOT_A_WITNESS.search(lead)
        signed = _SIGNED.match(tail.replace("–", "-")) or _SAID_AFTER.match(fold(tail))
        introduced = length >= 3 and "?" not in said and lead.rstrip().endswith(":")
        labelled = introduced and not _PROMPT.search(lead) and not _FAMILIAR.search(fold(tail))
        testimony = length >= 4 and "?" not in said and re.search(r"\b(?:my|our|me)\b|我", said)
        alone = testimony and not lead.rpartition("\n")[2].strip(" ⭐★\ufe0f")
        # A whole sentence in quotation marks reads as a testimonial, unless it is the reader's.
        whole = length >= 4 and "?" not in said and re.search(r"[.!。]$", said)
        prompted = lead.rstrip().endswith(":") and _PROMPT.search(lead)
        alone = (alone or whole) and not (prompted or _FAMILIAR.search(fold(lead[-30:] + tail)))
        titled = length > 1 and original[start:end].istitle()
        attributed = (reported or signed or labelled or alone) and not titled and length >= 1
        name = _NAME.match(tail)
        yield Quotation(start, end, bool(attributed), (name[1] or name[2]) if name else "")


def hearsay(text: str) -> list[Span]:
    return [match.span() for match in matches_in(text, _HEARSAY)]


def experiences(text: str) -> list[Span]:
    found = (match.span() for match in matches_in(text, _EXPERIENCE))
    return [span for span in found if not _is_imagined(text, *span)]


def _is_imagined(text: str, start: int, end: int) -> bool:
    """Whether the "I" is the reader's or a stranger's, or the doing is someone else's."""
    if _SOMEONE_ELSE.search(before(text, start, 8)):
        return True
    if _QUESTION.search(before(text, start)) and re.match(r"[^.!?\n]{0,60}\?", text[end:]):
        return True
    quoted = re.search(r'(\w )?["“][^"”.]*$', before(text, start))
    return bool(
        quoted and (quoted[1] or _FAMILIAR.search(text, end, end + 100) or _ASKED.match(text, end))
    )


def letters(text: str) -> str:
    """A quotation without the spacing and punctuation that copy may change."""
    return re.sub(r"[\W_]+", "", text)
