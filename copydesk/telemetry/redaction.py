"""Takes secrets out of whatever is logged, traced or printed."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from pydantic import BaseModel, SecretStr

MARK = "[redacted]"
# A stand-in key such as "x" is hidden only as a whole word, or no line could be read.
_SHORT = 8
_BY_SHAPE = re.compile(
    r"(://[^\s/:]*:)[^\s/]+(?=@)|([?&](?:password|ticket)=)[^\s&\"']+|\b(?:xox[a-z]|xapp)-[\w-]{8,}"
)


class Redactor:
    """Finds the secret settings by their type, so that a new one cannot be forgotten."""

    def __init__(self, settings: BaseModel) -> None:
        forms = {
            form
            for secret in _secrets_in(settings)
            for form in (secret, quote(secret, ""), json.dumps(secret)[1:-1], repr(secret)[1:-1])
        }
        patterns = [
            re.escape(form) if len(form) >= _SHORT else rf"(?<!\w){re.escape(form)}(?!\w)"
            for form in sorted(filter(None, forms), key=len, reverse=True)
        ]
        self._known = re.compile("|".join(patterns) or "(?!)")

    def text(self, text: str) -> str:
        return _BY_SHAPE.sub(rf"\1\2{MARK}", self._known.sub(MARK, text))

    def data(self, value: object) -> Any:
        """Plain JSON. Cleaned before it is encoded, since escaping would disguise a secret."""
        if isinstance(value, Mapping):
            return {self.text(str(key)): self.data(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [self.data(item) for item in value]
        return value if isinstance(value, int | float | None) else self.text(str(value))


def _secrets_in(value: object) -> Iterator[str]:
    if isinstance(value, BaseModel | Mapping):
        for inner in dict(value).values():
            yield from _secrets_in(inner)
    if isinstance(value, SecretStr):
        yield (value := value.get_secret_value())
    if isinstance(value, str):
        # A client may quote an address's password without the address.
        with suppress(ValueError):
            password = urlsplit(value).password or ""
            yield from (password, unquote(password))
