"""The words in the HTML that a service says it has stored."""

import html
import re


def as_text(content: str) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</p>|<br ?/?>", "\n", content))).strip()
