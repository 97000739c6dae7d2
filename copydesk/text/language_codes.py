"""A post's language as a code, for a network whose feeds are filtered by it."""

from functools import cache
from typing import Any

import regex

# Below this it is often wrong, and a wrong label hides a post from its own readers.
_SURE_ENOUGH = 0.3
_NOT_WORDS = regex.compile(r"[!-~]*[a-z]\.[a-z][!-~]*|[@#][\w.]+")


def language_code(text: str) -> str:
    """Empty if the text does not show it. Blocking: the first call takes a second."""
    code, certainty = _identifier().classify(_NOT_WORDS.sub(" ", text))
    return str(code) if certainty >= _SURE_ENOUGH else ""


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    # The longer codes are mostly dialects, which draw plain English and Chinese to themselves.
    identifier.set_languages({code for code in identifier.nb_classes if len(code) == 2})
    return identifier
