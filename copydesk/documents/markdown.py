"""The text of a Markdown file."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from copydesk.documents.prose import unmarked, unwrapped
from copydesk.documents.refusals import Unreadable
from copydesk.documents.tables import table_lines

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

SIGNS = re.compile(
    r"^#{1,6} \S|\*\*\w[^*\n]*\*\*|\]\(https?:|^\|? ?:?-{3,}:? ?\||\w\n={3,}$", re.MULTILINE
)
FRONT_MATTER = re.compile(r"\A---\n((?:[\w-]+:.*\n)(?:.+\n)*?)---\n")
HTML_BREAK = re.compile(r"(?i)</?(?:br|p|div|li|tr|h\d|summary)\b[^<>]*>")
HTML_MARKUP = re.compile(r"(?is)<!--.*?(?:-->|\Z)|<(script|style)\b.*?(?:</\1>|\Z)|<[^<>]*>")


def is_markdown(text: str) -> bool:
    return bool(SIGNS.search(text))


def read_markdown(text: str) -> str:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    # People indent for looks more often than for code.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    try:
        tree = SyntaxTreeNode(parser.parse(FRONT_MATTER.sub(r"\1\n", text)))
        return "\n\n".join("\n".join(_lines(block)) for block in tree.children)
    except RecursionError:
        raise Unreadable("has Markdown that is nested too deeply") from None


def _lines(block: "Node") -> Iterator[str]:
    match block.type:
        case "heading":
            if title := " ".join(_text(block).split()):
                yield f"{'#' * int(block.tag[1])} {title}"
        case "paragraph":
            for part in re.sub(r"^\[[ xX]\] ", "", _text(block)).split("\r"):
                yield from unwrapped([line.strip() for line in part.split("\n") if line.strip()])
        case "table":
            rows = [row for section in block.children for row in section.children]
            cells = [[_text(cell) for cell in row.children] for row in rows]
            yield from table_lines(cells, has_header=any(cells[0]))
        case "fence":
            yield from (unmarked(line.strip()) for line in block.content.split("\n"))
        case "blockquote":
            quoted = "\n\n".join("\n".join(_lines(child)) for child in block.children)
            yield from (f"> {line}" for line in quoted.split("\n"))
        # These two tell where one example post ends and the next begins.
        case "list_item":
            lines = [line for child in block.children for line in _lines(child)]
            yield from (f"- {line}" for line in lines[:1])
            yield from lines[1:]
        case "hr":
            yield "---"
        case "html_block":
            yield _without_html(block.content)
        case _:
            for child in block.children:
                yield from _lines(child)


def _text(node: "Node") -> str:
    """A break that may be only the margin is \\n, and one that the writer meant is \\r."""
    match node.type:
        case "text" | "code_inline":
            return node.content
        case "softbreak":
            return "\n"
        case "hardbreak":
            return "\r"
        case "html_inline":
            return "\r" if HTML_BREAK.match(node.content) else ""
        case "image" | "s":  # what is struck out is no longer true
            return ""
    text = "".join(map(_text, node.children))
    return with_target(text, str(node.attrs["href"])) if node.type == "link" else text


def with_target(text: str, target: str) -> str:
    target = target.removeprefix("mailto:")
    if not text.strip() or not target or target.startswith("#") or target in text:
        return text
    return f"{text} ({target})"


def _without_html(markup: str) -> str:
    spaced = re.sub(r"(?i)</t[dh]>", " ", HTML_BREAK.sub("\n", markup))
    linked = re.sub(
        r'(?i)<a\s[^<>]*href="([^"<>]*)"[^<>]*>([^<]*)', lambda a: with_target(a[2], a[1]), spaced
    )
    return html.unescape(HTML_MARKUP.sub("", linked))
