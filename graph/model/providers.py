"""What is known of each provider before the first request. `terms.py` learns the rest."""

from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import urlsplit

from copydesk.settings import CoreSettings, ProviderName
from graph.model.calls import Format
from graph.model.schemas import count_unions

OPENAI_URL = "https://api.openai.com/v1"
_OLLAMA_PORT = 11434


@dataclass(frozen=True)
class Provider:
    name: ProviderName
    hosts: tuple[str, ...] = ()
    formats: tuple[Format, ...] = ("json_schema", "json_object", "prompt only")
    # Nearly all of its models think, and some do not show it.
    thinks: bool = True
    # Whether a schema may limit a list's length or a number's size.
    takes_bounds: bool = True
    most_unions: int | None = None
    # Some hold a model to a schema that it never sees, and so lose the descriptions in it.
    shows_the_schema: bool = True

    @property
    def uses_responses(self) -> bool:
        """OpenAI's strongest models take tools only through the Responses API."""
        return self.name == "openai"

    def formats_for(self, schema: dict[str, Any]) -> tuple[Format, ...]:
        is_too_big = self.most_unions is not None and count_unions(schema) > self.most_unions
        return tuple(form for form in self.formats if not (is_too_big and form == "json_schema"))

    def serving(self, model: str) -> "Provider":
        """Claude's rules for schemas hold behind any gateway."""
        if self.name != "anthropic" and "claude" not in model.lower():
            return self
        formats: tuple[Format, ...] = ("json_schema", "prompt only")
        return replace(self, formats=formats, takes_bounds=False, most_unions=16)


PROVIDERS = {
    provider.name: provider
    for provider in (
        Provider("openai", ("openai.com", "openai.azure.com")),
        # Its documentation says that it ignores a schema, and its users that it takes one.
        Provider("anthropic", ("anthropic.com",), shows_the_schema=False),
        Provider("gemini", ("generativelanguage.googleapis.com",), takes_bounds=False),
        Provider("openrouter", ("openrouter.ai",), takes_bounds=False),
        Provider("deepseek", ("deepseek.com",), formats=("json_object", "prompt only")),
        Provider("ollama", thinks=False, shows_the_schema=False),
        Provider("vllm", thinks=False, shows_the_schema=False),
        Provider("other", thinks=False),
    )
}


def provider_of(settings: CoreSettings) -> Provider:
    if settings.copydesk_provider:
        return PROVIDERS[settings.copydesk_provider]
    address = urlsplit(settings.openai_base_url or OPENAI_URL)
    # Azure's older addresses, which name a deployment, have no Responses API.
    if "/deployments/" not in address.path:
        for provider in PROVIDERS.values():
            if any(f".{address.hostname}".endswith(f".{host}") for host in provider.hosts):
                return provider
    return PROVIDERS["ollama" if address.netloc.endswith(f":{_OLLAMA_PORT}") else "other"]
