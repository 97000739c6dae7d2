"""The settings of the model, search and the store. `bot.settings` adds the rest."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from platformdirs import user_data_path
from pydantic import AfterValidator, Field, SecretStr, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

SERIES_TOKEN_BUDGET = 2_000_000
STRONG_MODEL = "gpt-6.2-sol"
CHEAP_MODEL = "gpt-6-luna"
# What the embedded model is given.
SMALL_PROMPT_TOKENS = 4000

Role = Literal["intake", "manager", "analyzer", "planner", "creator", "reviewer", "verifier"]
ProviderName = Literal[
    "openai", "anthropic", "gemini", "openrouter", "deepseek", "ollama", "vllm", "other"
]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Temperature = Annotated[float, Field(ge=0, le=2)]


def is_small(prompt_tokens: int) -> bool:
    return prompt_tokens < SMALL_PROMPT_TOKENS * 2


def _web_address(url: str) -> str:
    if url and (urlsplit(url).scheme not in ("http", "https") or not urlsplit(url).hostname):
        raise ValueError("should be an address that starts with http:// or https://")
    return url and url.rstrip("/") + "/"


WebAddress = Annotated[str, AfterValidator(_web_address)]


class CoreSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        str_strip_whitespace=True,
    )

    openai_api_key: SecretStr | None = None
    openai_base_url: WebAddress | None = None
    copydesk_provider: ProviderName | None = None
    copydesk_model: str | None = None
    copydesk_worker_model: str | None = None
    copydesk_role_models: Annotated[dict[Role, str], NoDecode] = {}
    copydesk_role_temperatures: Annotated[dict[Role, Temperature], NoDecode] = {}
    copydesk_reasoning_effort: Effort | None = None
    copydesk_role_efforts: Annotated[dict[Role, Effort], NoDecode] = {}
    copydesk_image_model: str | None = None
    copydesk_search: Literal["tavily", "searxng", "ddgs", "off"] | None = None
    tavily_api_key: SecretStr | None = None
    tavily_api_url: WebAddress = "https://api.tavily.com"
    searxng_url: WebAddress | None = None
    copydesk_model_concurrency: int = Field(8, ge=1)
    copydesk_model_timeout: float = Field(120, gt=0)
    copydesk_reader_timeout: float = Field(30, gt=0)
    copydesk_prompt_tokens: int = Field(32_000, ge=2000)
    copydesk_token_budget: int = Field(3_000_000, ge=1)
    copydesk_series_token_budget: int = Field(SERIES_TOKEN_BUDGET, ge=1)
    copydesk_verify: bool | None = None
    copydesk_drafts: int = Field(4, ge=1, le=4)
    copydesk_trace_debug: bool = False
    redis_url: SecretStr | None = None
    copydesk_data_dir: Path = Field(default_factory=lambda: user_data_path("copydesk"))

    @property
    def strong_model(self) -> str:
        return self.copydesk_model or STRONG_MODEL

    def model_for(self, role: Role) -> str:
        workers = self.copydesk_worker_model or self.copydesk_model or CHEAP_MODEL
        return self.copydesk_role_models.get(
            role, workers if role in ("analyzer", "planner") else self.strong_model
        )

    def effort_for(self, role: Role) -> Effort | None:
        return self.copydesk_role_efforts.get(role, self.copydesk_reasoning_effort)

    @property
    def has_a_small_model(self) -> bool:
        return is_small(self.copydesk_prompt_tokens)

    @property
    def verifies(self) -> bool:
        """A small model is near chance at judging claims, so its marks would be noise."""
        return not self.has_a_small_model if self.copydesk_verify is None else self.copydesk_verify

    @property
    def drafts(self) -> int:
        """A small model has no room to read them."""
        return 1 if self.has_a_small_model else self.copydesk_drafts

    @property
    def search(self) -> str:
        if self.copydesk_search:
            return self.copydesk_search
        return "tavily" if self.tavily_api_key else "searxng" if self.searxng_url else "off"

    @field_validator(
        "copydesk_role_models", "copydesk_role_temperatures", "copydesk_role_efforts", mode="before"
    )
    @classmethod
    def _are_pairs(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        pairs = [pair.partition("=") for pair in value.split(",") if pair.strip()]
        if not all(setting.strip() for _, _, setting in pairs):
            raise ValueError("should be pairs such as creator=VALUE,reviewer=VALUE")
        return {role.strip().lower(): setting.strip() for role, _, setting in pairs}

    @field_validator("copydesk_provider", "copydesk_reasoning_effort", mode="before")
    @classmethod
    def _in_any_case(cls, value: object) -> object:
        return value.strip().lower() if isinstance(value, str) else value

    @field_validator("redis_url")
    @classmethod
    def _is_a_redis_address(cls, url: SecretStr | None) -> SecretStr | None:
        if url and not url.get_secret_value().startswith(("redis://", "rediss://", "unix://")):
            raise ValueError("should start with redis:// or rediss://")
        return url

    @field_validator("copydesk_data_dir")
    @classmethod
    def _expand_home(cls, folder: Path) -> Path:
        return folder.expanduser()

    @field_validator("copydesk_data_dir", mode="before")
    @classmethod
    def _is_not_blank(cls, folder: object) -> object:
        # `docker run --env-file` keeps quotes and spaces, which would then name a folder.
        if not str(folder).strip().strip("\"'"):
            raise ValueError("should name a folder, or be left out")
        return folder
