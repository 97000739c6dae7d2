"""What a column's name says that it holds."""

import re
import unicodedata
from typing import NamedTuple

from scheduler.files.parsing.cells import BY_NAME, NETWORK

# Words that only a list of posts would use for its text.
POST_WORDS = "copy caption tweet 文案"
# Where two columns could serve, the earlier name wins. Names have no spaces and no FILLER.
# A * marks the rank of a longer name that only holds one of its role's KEY_WORDS.
NAMES = {
    "text": f"text {POST_WORDS} copytext captiontext tweettext copycaption captioncopy message "
    "body 正文 texte texto testo tekst legenda légende * content 内容 contenido contenu conteúdo "
    "inhalt post 帖子 update description contentidea idea",
    "network": "network platform channel 平台 渠道 service site socialmedia social plattform kanal "
    "netzwerk réseau réseausocial plateforme plataforma canal red rede *",
    "account": "account profile handle 账号",
    "date": "date datetime timestamp at when for on 日期 日期时间 schedule scheduled datum fecha "
    "publish golive * duedate dueat due day",
    "time": "time timeday 时间 hour timeslot slot uhrzeit zeit heure hora horário *",
    "am_pm": "ampm",
    "zone": "timezone tz zone 时区",
    "title": "title headline 标题",
    "link": "link url 链接 lien enlace *",
    "hashtags": "hashtag 话题 *",
    "thread": "isthread thread",
    "status": "state status 状态 statut estado *",
    "posted": "posted published done sent 已发布 是否发布",
    "skip": "donot dont skip onhold hold",
    "id": "id",
}
RANKS = {role: {name: n for n, name in enumerate(names.split())} for role, names in NAMES.items()}
ROLE_OF = {name: role for role, names in RANKS.items() for name in names}
KEY_WORDS = {
    "status": r"status",
    "hashtags": r"hashtags?",
    "link": r"(?:cta|destination|landing page|utm|tracking|website|article|blog) (?:link|url)",
    "date": r"date|datetime",
    "time": r"time",
    "text": r"caption|copy|text[eo]?|tweet|message",
    "network": r"(?:network|platform|channel)s?",
}
# With one of these, a column is about something else: "Alt text", "Date created", "Caption length".
ASIDE = re.compile(
    r"\b(?:alt|comment|length|count|char(?:acter)?|limit|type|format|image|picture|video|visual"
    r"|graphic|asset|overlay|screen|slide|writer|owner|approv\w+|review\w*|created|updated|modified"
    r"|edited|added|deadline|due|end|note|spent|read|watch|id)s?\b"
)
# The address of the post itself, or of its picture.
NOT_TO_SHARE = re.compile(r"\b(?:post(?:ed)?|published|live|media|final)\b")
FILLER = re.compile(
    r"\b(?:post(?:ing|s)?|publi(?:sh(?:ing|ed)?|cation)|scheduled?|planned|social|media|go|live"
    r"|send|start|final|local|target|name|and|of|to|the|de)\b|发布|计划|帖子|笔记"
)
REMARK = re.compile(r"[(\[]([^)\]]*)[)\]]|\b(UTC|GMT|[ECMP][SD]?T|CES?T|BST)$")


class Name(NamedTuple):
    # `text:x` for any column that is named after a network. Its cells may turn out to be ticks.
    role: str
    rank: int = 0
    is_exact: bool = True


def read_name(cell: str) -> Name | None:
    if "#" in cell and "hashtag" not in cell.lower():  # "Post #" numbers the posts
        return None
    # An explanation may follow the name: "Date - Intl. format or prompt".
    whole = REMARK.sub("", plain(cell))
    name = _name(whole, is_loose=False) or _name(re.split(r" [-–—] |: ", whole)[0], is_loose=True)
    # It may also stand on the cell's next line, or after a gap. One word there is part of the name.
    first, *rest = re.split(r"\s{2,}|\n", cell[:120].strip(), maxsplit=1)
    if not name and rest and len(rest[0].split()) > 2:
        return _name(REMARK.sub("", plain(first)), is_loose=True)
    return name


def plain(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:120]).split())


def says_post(cell: str) -> bool:
    return any(word in cell.lower() for word in ("post", *POST_WORDS.split()))


def _name(text: str, *, is_loose: bool) -> Name | None:
    words = " ".join(re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", text).lower().split())
    if words == "threads":
        return Name("text:threads")
    if name := _listed(words):
        role = ROLE_OF[name]
        return (
            None if role == "link" and NOT_TO_SHARE.search(words) else Name(role, RANKS[role][name])
        )
    if not is_loose or ASIDE.search(words):
        return None
    if len(networks := {BY_NAME[name] for name in NETWORK.findall(words) if name != "tweet"}) == 1:
        rest = re.sub(r"\b(?:for|on|version|draft)\b", "", NETWORK.sub("", words))
        is_text = ROLE_OF.get(_listed(rest)) == "text" or not FILLER.sub("", rest).strip()
        return Name(f"text:{networks.pop()}") if is_text else None
    for role, key_words in KEY_WORDS.items():
        if len(words.split()) <= 5 and re.search(rf"\b(?:{key_words})\b", words):
            return Name(role, RANKS[role]["*"], is_exact=False)
    return None


def _listed(words: str) -> str:
    whole, core = words.replace(" ", ""), FILLER.sub("", words).replace(" ", "")
    english = re.sub("[\u4e00-\u9fff]", "", core)  # of both languages at once, as in "日期 Date"
    names = (name for form in (whole, core, english) for name in (form, form.removesuffix("s")))
    return next((name for name in names if name in ROLE_OF), "")
