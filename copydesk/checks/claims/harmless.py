"""Figures that promise nothing: numbering, list titles, idioms and scenes from a reader's day."""

import re

from copydesk.checks.claims.ledger import Ledger
from copydesk.checks.claims.matching import are_people
from copydesk.checks.claims.records import MEASURE_WORD, Figure
from copydesk.checks.claims.text import before, series
from copydesk.checks.claims.topics import COUNTABLE, EXCLUSIVE, PROMISES
from copydesk.checks.claims.units import CURRENCIES, DAY, UNITS

NOT_FIGURES = re.compile(
    r"(?m:^[^\w\n$£€¥]{0,4}\d{1,2}(?:[.)、:](?!\d)|/\d{0,2}(?![\w/])| -(?= )))"
    r"|(?<=[.!?:。;] )\d[.)](?= )|(?<![\d.])\d[)、]|\d\ufe0f?\u20e3"
    r"|(?<!\bon )(?<!\bby )(?<!rated )(?<![\d./])\d/(?:1[0-2]|\d|n)(?=\)|\]|[^\w\n]{0,4}(?:\n|$))"
    r"|\b(?:step|tip|part|day|week|reason|lesson|myth|rule|slide|mistake|episode|chapter|round"
    r"|question|fact|option|habit|take|plan|draft) (?:#|no\. ?)?"
    r"(?:\d|\d\d(?! (?:\w+ )?\w{3,}s\b)|one|two|three|four|five)\b"
    r"(?![%.,]\d|%| ?(?:min|hour|day|week|month|sec))"
    r"|\b(?:tag|page) (?:\d{1,3}|two|three)\b|\b(?:km|mile) \d\d?(?=:)|[图p]\d(?!\d)"
    r"|(?<![a-z])[a-d][.)、] ?\d{1,3}[^\s\d]{0,3}(?= [b-e][.)、])|一[亩斤晚](?=只要|才|仅|\d)"
    r"|\b\w{1,7}-(?:second|minute) (?:read|version|summary|video|demo|clip|recap|explainer"
    r"|quiz|poll|tip|trick|reminder|test(?= before| to| for))\b"
    r"|\b(?:9|nine)[ -]?(?:to|-)[ -]?(?:5|five)\b(?! ?pm)"
    r"|\b(?:two|2) (?:cents|birds)|\b101\b(?! [a-z])|\b(?:high|cloud)[ -](?:five|nine)"
    r"|\b[123], ?2, ?[13]\b"
    r"|(?<=more than )one\b(?! (?:hundred|thousand|million|in|hour|day|week|month|year))"
    r"|\b(?:one|some) (?:day|of those days)\b|\bone (?:\w+ )?at a time|a day (?:out|in|off|at|to)\b"
    r"|\b(?:a|one) (?:million|thousand|hundred|dozen) (?:times|things|tabs|reasons|ways|words"
    r"|bucks|miles)"
    r"|(?:thanks|one in) a million|\b(?:give|giving|gave) (?:it )?1[01]0%"
    # An intensifier, unless it says what something is made of or how it is run.
    r"|\b100% (?:you|ready|worth|sure|yes|agree|here for|the|an?|going|not|obsessed|recommend"
    r"|biased|true|real|serious|honest|understand\w*|valid|on board|yours)\b"
    r"|\b(?:we|i|you)(?:'re|'m|'ll| are| am| will| would)?(?: be)? 100%(?! (?:\w+-\w"
    r"|organic|natural|vegan|renewable|remote|independent|local|solar|secure|safe|carbon|online"
    r"|\w*free|(?:\w+ )?(?:\w+ed|run|free)\b))"
    r"|\b[a-z]-\d{1,2}s?\b|\b\d{4}s\b|\ba 24/7 (?:job|gig)"
    r"|\b(?:one|two) (?:foot|feet)(?: (?:in|on|after|before)\b|,)"
    r"|\b\d0'?s\b|\bzero (?!(?:\w+ )?(?:fee|sugar|cal|interest|commission|percent))"
    r"|第[\d一二三四五六七八九十]{1,3}+(?!届)|十二?分(?!钟)|早八|(?<=every )[$£€]1\b(?![.,]\d)"
    r"|双1[12]|双十[一二]|618(?![元\d])|[一1]对[一1]"
    r"|一年四季|一日三餐"
    r"|一[整]?天(?=[的都从也])|[每这那新的]一[天年周]|三分钟热度|两三|三五|七八|一两|一块(?!钱)"
    r"|一度|一[分米克刀]|最后一公里|一秒|\b24 hours in (?:a|the) day|这[\d三四五]点"
    r"|(?:烦恼|压力|焦虑|疲惫|快乐|幸福感?|心情)\w{0,2}(?:一半|[翻加双]倍|减半)"
)
_LIST_TITLE = re.compile(
    r"(?:[ -][\w']{1,15}){0,3}?[ -](?:reason|way|tip|thing|step|idea|lesson|mistake|sign|question"
    r"|habit|trick|myth|rule|takeaway|word|thought|secret|fact|hack|truth|principle|point"
    r"|favou?rite"
    r"|pick|excuse|tab|essential|example|highlight|reminder|ritual|swap|move|tactic|trend|kind"
    r"|type|problem|goal|resolution|cheer|check|benefit|perk|detail|number|line|part"
    r"|stage|phase|(?:place|spot)(?=s (?:an?|to|you|where)\b))s?\b(?!-)"
    r"|[个大条件点种招步句]?[^\W\d]{0,7}?(?:理由|原因|技巧|方法|建议|误区|步骤|事|问题|习惯|妙招"
    r"|秘诀|亮点|方式|玩法|套路|真相|错觉|瞬间"
    r"|心得|字|话|场景|细节|吃法|用法|喝法|穿法|思路|关键|重点|姿势|坑|贴士)|[步招]"
)
_READER = re.compile(
    r"\b(?:your|that|those|another|the other|it's|got|take|spare|give (?:us|yourself|it)|imagine"
    r"|picture|you have"
    r"|(?<!\w )after|spend|spending|spent|wasting|tell us|name)"
    r"(?: an?| the| next| last| first| just| about)? $"
    r"|(?:花|抽|给自己|抽出|熬到|加班到|坐了|忙了|累了|又是|留)$"
)
_SCENE = re.compile(
    r"\b(?:slump|meeting|alarm|commute|crash|craving|snack|stand-?up|inbox|scroll|shift|hike"
    r"|flight|break|desk|wake|woke|read)(?:e?s|ing)?\b|犯困|久坐|加班|熬夜|闹钟|起床|通勤|饿|嘴馋"
    r"|开会|赶地铁"
)
_PROBLEM = re.compile(
    r"^\W*(?:still|ever|tired|sick|got|have|has|do|does|did|are|who|how|what|why|can|is your"
    r"|remember|looking)\b"
    r"|还在|是不是|有没有|你"
)
_RECOGNISED = re.compile(r"[^.!?]{0,90}[.!?] (?:sounds? familiar|we've all been|been there)")
SCHEDULE = re.compile(
    r"\b(?:open|clos|start|begin|launch|ship|end(?:s|ing)?\b|until|join|live\b|doors|drop|arriv"
    r"|land"
    r"|see you|kicks? off|deadline|release|webinar|available|book|register|sale|coming|serv|order"
    r"|deliver)"
    r"|开[始业门幕售抢场播课]|上[线市新架]|截止|结束|发[货售布]|营业|直播|见|打烊|报名|举[办行]"
)
_ON_A_DATE = re.compile(r" on (?:\w+day,? )?(?:\d\d?(?:th)? [a-z]{3}|[a-z]{3,9} \d)")
_DATING = re.compile(r"\b(?:on|by|from|before|after|till|\w+day) the $|[^\x00-\x7f]$")
_MILESTONE = re.compile(
    r"since|found|establish|\best\b|award|won\b|winner|named|voted|start|open|born|launch|ship"
    r"|available|arriv|releas|coming (?:in|on)\b|始于|创|成立|自|获|奖|上市"
)


_SPANNING = re.compile(
    r"\b(?:for|in|within|just|only|to|than|under|over|lasts?|takes?|saves?|of|get|with|after|every)"
    r"(?: \w+)? $|只[需要]|仅|长达|持[续久妆香]|坚持|短短|每[节次场课]$"
)
_ADDRESSES_READER = re.compile(r"\byou|\bhabit|你|自己|睡前|时光")
_OUTCOME = re.compile(
    r" of (?!\w+ing (?:in|at|on)\b)\w|'? (?:from (?:the|our)|away|walk|drive)\b|"
    r"[^，。]{0,3}(?:见效|就|搞定|不|告别|学会|即)"
)
_HEADLINE = re.compile(r"(?:^|[\n:.!?])\W*(?:(?:here are|here's|our|my|the|top|these|try) )*$|这$")
_GUIDE = re.compile(r"分享|教你|盘点|攻略|指南|清单|必看|收好|收藏|避雷|干货")
_HEADLINE_TAIL = re.compile(
    r"(?: [\w-]{1,15}){1,3}?(?::| (?:to|you|worth|under|that|every|we|i|why)\b)|[个种条招]"
)
_FEATURE = re.compile(
    r"(?:\b(?:with|from|has|includes?|features?|contains?|across|offers?|of) |含有?"
    r"|采用|添加|配有|内置)$"
)
_READERS_PLIGHT = re.compile(
    r"\byou(?:'re| are) (?!getting)\w+ing [^.!?]*$"
    r"|\byou (?:left|came|had|\w+[^e]ed) [^.!?]*$|\bif your [^.!?,]*$"
)
_ADVICE = re.compile(
    r"(?:^\W*|[:,] |\b(?:and|then) )(?:press|hold|let|leave|rest|wait|brush|stretch|breathe"
    r"|spend|set aside|soak|stand|aim|warm up|pause|rinse)\b"
    r"|\b(?:tip|reminder|rule of thumb)\b|^\W*[①-⑨]|建议|记得|提醒|贴士|试试|不妨|之前|饭后"
)
_ITEM = re.compile(r"\n(?:\d[.)、\ufe0f\u20e3]|[-•·→✅✔①-⑨])")
_TALLY = re.compile(r"\b(?:sold|served|we've|we have|so far|and counting)\b|[已售卖累]")
_CLUTTER = re.compile(
    r" (?:\w+ )?(?:unread|tabs|emails|messages|notifications|spreadsheets|meetings"
    r"|passwords|alarms)\b|[条个封](?:消息|未读|邮件|会|闹钟)(?!员)"
)


def is_harmless(figure: Figure, text: str, sentence: str, ledger: Ledger) -> bool:
    """Whether to let an unsupported figure pass."""
    lead, unit, counted = before(text, figure.start), figure.unit, ledger.counted
    contested = ledger.disputes(figure)
    if unit == "percent":
        return text.startswith((" battery", "的电"), figure.end) and figure.value <= 20
    if unit == "day" and not (SCHEDULE.search(sentence) or _DATING.search(lead) or contested):
        return True  # "the 2nd" of anything
    if unit in CURRENCIES or unit in ("date", "day"):
        return not contested and lead.endswith(("that ", "it's the ") if unit != "date" else ())
    if unit == "year":
        deadline = lead.endswith((" by ", "end of ")) and ledger.has("year")
        return not (deadline or _MILESTONE.search(sentence)) or _is_the_readers(sentence)
    if unit == "month":
        deadline = ledger.has("date") and lead.endswith(("until ", "till ", "through ", "到", "至"))
        return not (SCHEDULE.search(sentence) or ledger.has("month") or contested or deadline)
    asks = sentence.rstrip().endswith("?") and bool(_PROBLEM.search(sentence))
    # Words that point to a fact make a claim of what would otherwise be the reader's own day.
    is_long = unit == "second" and figure.value > 7 * DAY and lead.endswith("take ")
    own_day = not (contested or is_long) and _READER.search(lead)
    scene = asks or bool(own_day or _RECOGNISED.match(text, figure.end))
    scene |= not contested and _is_the_readers(sentence)
    if unit == "clock":
        if SCHEDULE.search(sentence) or _ON_A_DATE.match(text, figure.end):
            return lead.endswith(("your ", "that ", "it's "))
        scene = scene or (not contested and bool(_ADDRESSES_READER.search(sentence)))
        scene = scene or (not contested and bool(_SCENE.search(sentence)))
        return scene or figure.spelled or not ledger.has("clock")
    if unit == "second":
        return _harmless_duration(
            figure, text, sentence, scene=scene, asks=asks, contested=contested
        )
    if unit not in ("count", ""):
        return (scene or (_advises(sentence) and not ledger.has(unit))) and not contested
    if lead.endswith("top ") and _HEADLINE.search(lead) and figure.value <= 10:
        return True
    if figure.per and figure.value > 1 and not (scene or _advises(sentence)):
        return False  # a rate is a term of the offer
    if _LIST_TITLE.match(text, figure.end) and (figure.value <= 30 or figure.value == 100):
        is_sold = contested and not _HEADLINE.search(lead)  # "with a 25-point check"
        return not is_sold and figure.nouns.isdisjoint(counted & COUNTABLE - {"#people"})
    foreign = not contested and figure.nouns.isdisjoint(COUNTABLE | counted)
    # The count of a list, the post's own or a source's, unless the facts count such things.
    listed = series(sentence) | (ledger.list_lengths if figure.spelled else set())
    is_a_bound = figure.hedge in ("over", "under") or bool(figure.qualifiers & {"least", "most"})
    is_a_length = figure.value in listed and figure.value <= 5 and not is_a_bound
    if is_a_length and figure.nouns.isdisjoint(counted):
        return True
    headline = _GUIDE.search(sentence) or (
        _HEADLINE.search(lead) and _HEADLINE_TAIL.match(text, figure.end)
    )
    if foreign and ((headline and figure.value <= 15) or _CLUTTER.match(text, figure.end)):
        return True
    if figure.value == len(_ITEM.findall(text, figure.end, figure.end + 1000)) and not contested:
        return True  # it announces the post's own list
    hyperbole = figure.spelled and figure.value in (100, 1e3, 1e4, 1e6, 1e9)
    hyperbole &= figure.hedge in ("", "about")
    if foreign and hyperbole and not are_people(figure) and not _TALLY.search(sentence):
        return True
    if foreign and (sentence.rstrip().endswith("?") or _READERS_PLIGHT.search(lead)):
        return True
    if "most" in figure.qualifiers or (contested and is_a_bound):
        return False  # a bound is a term of the offer, however small its number
    if figure.hedge == "many" and re.search(r"\b(?:by|join|to) $", lead):  # always a following
        return False
    if figure.hedge == "many" or (figure.value <= 4 and lead.endswith(" for ") and not unit):
        return foreign and MEASURE_WORD not in figure.nouns and not are_people(figure)
    # "Mile 20" and "mate in 2" measure nothing.
    plain = figure.spelled or (figure.value < 1000 and text[figure.start : figure.end].isdigit())
    ordinal = text.startswith(("st", "nd", "rd", "th"), figure.end)
    if not (unit or figure.hedge or ordinal) and plain and not ledger.mentions(figure.about):
        return True
    if (scene and not (contested and unit)) or figure.value == 1:
        return True
    if figure.spelled and figure.value <= 10:
        known = (COUNTABLE - {"#people", "#integration"}) | counted
        pair = figure.value == 2 and "#people" in figure.nouns
        echoes = not unit and not figure.about.isdisjoint(counted) and figure.value > 2
        feature = figure.value > 2 and bool(figure.nouns) and _FEATURE.search(lead)
        return pair or (figure.nouns.isdisjoint(known) and not echoes and not feature)
    return False


def _is_the_readers(sentence: str) -> bool:
    """A question or a supposition that leaves the seller out."""
    supposed = sentence.rstrip().endswith("?") or sentence.lstrip().startswith("whether ")
    return supposed and not re.search(r"\b(?:our|we)\b(?!'d)|did you know|[^\x00-\x7f]", sentence)


def _advises(sentence: str) -> bool:
    """General advice is the writer's own, so long as no fact speaks to it."""
    return bool(_ADVICE.search(sentence)) and not re.search(r"\b(?:our|we)\b|我们", sentence)


def _harmless_duration(
    figure: Figure, text: str, sentence: str, *, scene: bool, asks: bool, contested: bool
) -> bool:
    lead = before(text, figure.start)
    if re.match(r"(?: is|'s)? (?:free|on us|half)|免费", text[figure.end : figure.end + 9]):
        return False
    promise = re.search(r"\b(?:(?:with)?in|lasts?|takes|up to) (?:\w+ )?$", lead)
    routine = figure.value <= DAY or lead.endswith("every ")
    scene |= routine and _advises(sentence) and not (contested or promise)
    everyday = {"#cold", "#hot", "#walk"} if scene else set()
    if text.startswith(" back", figure.end):  # time saved, whatever the reader does with it
        return asks
    if figure.about & (EXCLUSIVE["second"] - everyday):
        promised = not figure.about.isdisjoint(PROMISES["second"])
        return asks or (not promised and lead.endswith(("your ", "that ", "another ")))
    if (
        scene
        or (_SCENE.search(sentence) and not (contested or _SPANNING.search(lead[-16:])))
        or re.search(r"n't (?:need|take|have) $", lead)
    ):
        return True
    if figure.per == "week" and figure.scale == DAY:  # opening days
        return False
    if (
        figure.spelled
        and figure.value == figure.scale
        and not (figure.hedge or lead.endswith(" off "))
    ):
        spans = re.search(
            r"\b(?:lasts?(?: for)?|in (?:just|only)) $|[能可][放用撑穿吃]$", lead
        ) or (contested and lead.endswith((" for ", " in ")))
        spans = spans or (contested and text.startswith((" of ", "的"), figure.end))
        return not spans  # "a day" is mostly just speech
    if lead.endswith(" off "):  # what a discount applies to
        return True
    if contested or _SPANNING.search(lead[-16:]) or _OUTCOME.match(text, figure.end):
        return False
    if figure.value >= 2 * UNITS["year"][1]:  # a history, which only the facts can tell
        return text.startswith((" in,", " later", " from now", "后"), figure.end)
    loose = figure.scale == DAY or "-" not in text[figure.start : figure.end]
    return loose and (figure.spelled or bool(_ADDRESSES_READER.search(sentence)))
