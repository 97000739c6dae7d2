"""The main text of an HTML page. Hidden text is dropped, as it may hold a prompt injection."""

import re
import warnings

from lxml import etree, html

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", "SOCKS support")  # for its downloader, which is not used
    import trafilatura

UNSEEN_TAGS = ("title", "script", "style", "template", "noscript", "iframe", "object", "svg")
HIDING_STYLE = re.compile(
    r"""(?<![\w-])(?:
        display:none | visibility:(?:hidden|collapse) | color:transparent
        | (?:opacity|font-size):(?:0+\.?0*|\.0+)[a-z%]*(?:[;!]|$)
        | (?:left|top|text-indent):-\d{4}
    )""",
    re.VERBOSE,
)
HIDING_CLASSES = {".sr-only", ".visually-hidden", ".screen-reader-text", ".hidden", ".d-none"}
# Utility classes that show an element again on a wide screen.
SHOWN_WHEN_WIDE = re.compile(r"\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|grid|inline)")


def read_html(markup: str) -> tuple[str, str]:
    """The title and the main text."""
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    try:
        page = html.document_fromstring(markup.encode(), parser)
    except etree.ParserError:
        return "", ""
    title = page.findtext("head/title") or ""
    selectors = HIDING_CLASSES.union(*(_hiding_selectors(s.text or "") for s in page.iter("style")))
    etree.strip_elements(page, *UNSEEN_TAGS, with_tail=False)
    etree.strip_tags(page, "head")  # with no <body> tag, the parser may leave content in it
    for element in page.xpath(".//*[not(self::body)]"):
        if _is_hidden(element, selectors):
            element.drop_tree()
    title = title or "".join(page.xpath("(//h1)[1]//text()"))
    return title, trafilatura.extract(page, include_comments=False, fast=True) or ""


def _hides(style: str) -> bool:
    return bool(HIDING_STYLE.search("".join(style.lower().split())))


def _hiding_selectors(css: str) -> set[str]:
    """Selectors of the rules that always hide, so none from inside an @media block."""
    selectors: set[str] = set()
    opened: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|$)", re.sub(r"(?s)/\*.*?(?:\*/|$)", "", css)):
        if brace == "{":
            opened.append(text.rpartition(";")[2])
        elif opened:
            rule = opened.pop()
            if not opened and _hides(text):
                selectors.update(selector.strip() for selector in rule.split(","))
    return selectors


def _is_hidden(element: html.HtmlElement, selectors: set[str]) -> bool:
    if element.get("hidden") is not None or element.get("aria-hidden") == "true":
        return True
    classes = element.get("class", "")
    names = [f"#{element.get('id', '')}", *(f".{name}" for name in classes.split())]
    by_rule = any(name in selectors or f"{element.tag}{name}" in selectors for name in names)
    return _hides(element.get("style", "")) or (by_rule and not SHOWN_WHEN_WIDE.search(classes))
