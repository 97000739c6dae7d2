"""What the server and its back ends say to each other."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Any, Protocol


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]  # a JSON schema


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: str  # raw text, which need not be valid JSON


@dataclass(frozen=True)
class ChatRequest:
    model: str
    messages: list[dict[str, Any]]  # every content is a str
    schema_name: str | None
    schema: dict[str, Any] | None
    json_object: bool
    max_tokens: int | None
    temperature: float | None
    body: dict[str, Any]  # the request as it came
    tools: list[Tool] = field(default_factory=list)  # those that `tool_choice` leaves open
    must_call: bool = False


@dataclass(frozen=True)
class Piece:
    """Part of a reply. An empty one only tells the client that work goes on."""

    text: str
    refusal: bool = False


@dataclass(frozen=True)
class CallPiece:
    """Part of a reply's tool call. The pieces of one call share its index and its name."""

    index: int
    name: str
    arguments: str


@dataclass(frozen=True)
class Finished:
    reason: str
    prompt_tokens: int
    completion_tokens: int


Step = Piece | CallPiece | Finished
Generation = AsyncGenerator[Step, None]


class Backend(Protocol):
    def generate(self, request: ChatRequest) -> Generation:
        """Yield pieces, then one Finished. Closing or cancelling this stops the work."""


class ApiError(Exception):
    """A failure that reaches the client in OpenAI's shape."""

    def __init__(
        self,
        message: str,
        *,
        status: int = 400,
        code: str | None = None,
        param: str | None = None,
        retry_after: float | None = None,
    ) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param
        self.retry_after = retry_after

    def body(self) -> dict[str, Any]:
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        if self.status == 429:
            kind = self.code if self.code == "insufficient_quota" else "requests"
        error = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return {"error": error}
