"""Every setting, from the environment or a `.env` file."""

import re
from datetime import time
from typing import Annotated, Literal, Self
from zoneinfo import available_timezones

from pydantic import ConfigDict, Field, SecretStr, ValidationError, ValidationInfo, field_validator
from pydantic_settings import NoDecode, SettingsConfigDict

from copydesk.errors import SetupError
from copydesk.settings import CoreSettings, WebAddress
from copydesk.text.languages import LANGUAGES
from scheduler.publishers import Accounts, half_given

NO_MODEL = (
    "No model is set. Set OPENAI_API_KEY, or OPENAI_BASE_URL and COPYDESK_MODEL, "
    "or COPYDESK_MODEL=local."
)

KeySetName = Annotated[str, Field(pattern=r"^[a-z0-9_]{1,30}$")]


class KeySet(Accounts):
    # A misspelt name would otherwise be passed over.
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class Settings(Accounts, CoreSettings):
    model_config = SettingsConfigDict(env_nested_delimiter="__")

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: WebAddress = "https://slack.com/api/"
    port: int | None = Field(None, ge=1, le=65535)
    copydesk_public_url: WebAddress | None = None
    # Further sets of publishers' keys, such as COPYDESK_KEYS__FOUNDER__X_ACCESS_TOKEN.
    copydesk_keys: dict[KeySetName, KeySet] | None = None
    copydesk_api_token: SecretStr | None = None
    copydesk_language: str = "English"
    copydesk_campaigns_per_hour: int = Field(20, ge=0)
    copydesk_messages_per_hour: int = Field(200, ge=0)
    copydesk_log_level: Literal["debug", "info", "warning", "error"] | None = None
    copydesk_log_format: Literal["json", "text"] | None = None
    # Their libraries read these. They are here so that logs and traces hide them.
    langsmith_api_key: SecretStr | None = None
    otel_exporter_otlp_headers: SecretStr | None = None
    copydesk_local_model: str | None = None
    copydesk_stand_in_pace: float = Field(40, ge=0)
    copydesk_stand_in_faults: bool = False
    copydesk_lease_seconds: float = Field(20, ge=1, le=3600)
    copydesk_drain_seconds: float = Field(25, ge=0, le=3600)
    copydesk_timezone: str | None = None
    copydesk_digest_time: time | None = time(8)
    copydesk_approvers: Annotated[tuple[str, ...], NoDecode] = ()

    @property
    def has_model_server(self) -> bool:
        return bool(self.openai_api_key or self.openai_base_url)

    @property
    def embedded_model(self) -> Literal["local", "stand-in"] | None:
        if self.copydesk_model == "local":
            return "local"
        return "stand-in" if self.copydesk_model == "stand-in" else None

    @property
    def key_sets(self) -> dict[str, Accounts]:
        timeout = {"copydesk_publish_timeout": self.copydesk_publish_timeout}
        given = self.copydesk_keys or {}
        more = {name: keys.model_copy(update=timeout) for name, keys in given.items()}
        return {"": self, **more}

    @property
    def half_given(self) -> list[str]:
        return [
            line
            for name, keys in self.key_sets.items()
            for line in half_given(keys, prefix_of(name))
        ]

    def in_the_sandbox(self) -> Self:
        """Apart from real data and accounts: its channels are not real, and nor are its posts."""
        own = {"copydesk_data_dir": self.copydesk_data_dir / "sandbox", "redis_url": None}
        no_accounts = {name: field.default for name, field in Accounts.model_fields.items()}
        return self.model_copy(update=own | no_accounts | {"copydesk_keys": None})

    def or_local_model(self) -> Self:
        is_set = self.copydesk_model or self.has_model_server
        return self if is_set else self.model_copy(update={"copydesk_model": "local"})

    def slack_tokens(self) -> tuple[str, str | None]:
        """HTTP mode has no app token."""
        bot, app = self.slack_bot_token, self.slack_app_token
        if not (bot and (app or self.slack_signing_secret)):
            raise SetupError("Set SLACK_BOT_TOKEN, and SLACK_APP_TOKEN or SLACK_SIGNING_SECRET.")
        return bot.get_secret_value(), app.get_secret_value() if app else None

    def require(self, *, slack: bool) -> None:
        """Names everything that is missing at once."""
        listens = self.copydesk_api_token or (
            self.slack_signing_secret and not self.slack_app_token
        )
        needs = {
            "SLACK_BOT_TOKEN is not set. `copydesk manifest` creates the app that gives it.": (
                self.slack_bot_token or not slack
            ),
            "SLACK_APP_TOKEN is not set. It is an app-level token with connections:write. "
            "For HTTP mode, set SLACK_SIGNING_SECRET instead.": (
                self.slack_app_token or self.slack_signing_secret or not slack
            ),
            "PORT is not set. HTTP mode and COPYDESK_API_TOKEN need it.": (
                self.port or not (slack and listens)
            ),
            "PORT is not set. COPYDESK_PUBLIC_URL needs it, and must lead to it.": (
                self.port or not (slack and self.copydesk_public_url)
            ),
            NO_MODEL: self.has_model_server or self.embedded_model,
            "TAVILY_API_KEY is not set, and COPYDESK_SEARCH is tavily.": (
                self.tavily_api_key or self.search != "tavily"
            ),
            "SEARXNG_URL is not set, and COPYDESK_SEARCH is searxng.": (
                self.searxng_url or self.search != "searxng"
            ),
        }
        if missing := [words for words, met in needs.items() if not met] + self.half_given:
            raise SetupError("\n".join(missing))

    @field_validator("slack_bot_token", "slack_app_token")
    @classmethod
    def _is_the_right_token(cls, token: SecretStr | None, info: ValidationInfo) -> SecretStr | None:
        prefix = "xoxb-" if info.field_name == "slack_bot_token" else "xapp-"
        if token and not token.get_secret_value().startswith(prefix):
            is_swapped = token.get_secret_value().startswith(("xoxb-", "xapp-"))
            raise ValueError(
                f"should start with {prefix}" + ", and looks like the other token" * is_swapped
            )
        return token

    @field_validator("copydesk_language")
    @classmethod
    def _is_a_known_language(cls, language: str) -> str:
        if language.title() not in LANGUAGES:
            raise ValueError(f"should be one of {', '.join(LANGUAGES)}")
        return language.title()

    @field_validator("copydesk_timezone")
    @classmethod
    def _is_a_zone(cls, zone: str | None) -> str | None:
        if zone and zone not in available_timezones():
            raise ValueError(f"{zone!r} is not a time zone; use a name such as Europe/London")
        return zone

    @field_validator("copydesk_digest_time", mode="before")
    @classmethod
    def _is_a_time_of_day(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        if not re.fullmatch(r"off|([01]?\d|2[0-3]):[0-5]\d", value := value.strip().lower()):
            raise ValueError("should be a time such as 08:00, or off")
        return None if value == "off" else value.zfill(5)

    @field_validator("copydesk_approvers", mode="before")
    @classmethod
    def _are_user_ids(cls, value: str | tuple[str, ...]) -> list[str]:
        ids = value.replace(",", " ").split() if isinstance(value, str) else list(value)
        for user in ids:
            if not re.fullmatch(r"[UW][A-Z0-9]+", user):
                raise ValueError(f"{user!r} is not a Slack member id, which looks like U012AB3CD")
        return ids


def prefix_of(key_set: str) -> str:
    return key_set and f"COPYDESK_KEYS__{key_set.upper()}__"


def _name_of(place: tuple[int | str, ...]) -> str:
    return "__".join(map(str, place[: 3 if place[0] == "copydesk_keys" else 1])).upper()


def load_settings() -> Settings:
    try:
        return Settings()
    except UnicodeDecodeError as error:
        raise SetupError(".env: save the file as UTF-8.") from error
    except ValidationError as error:
        # Pydantic's own text repeats the value, which may be a secret.
        lines = [
            f"{_name_of(fault['loc'])}: {fault['msg'].removeprefix('Value error, ')}."
            for fault in error.errors()
        ]
        raise SetupError("\n".join(lines)) from None
