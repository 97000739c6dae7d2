"""The base classes of everything that is stored."""

from typing import ClassVar, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Frozen data that survives a trip through JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def but(self, **changes: object) -> Self:
        """A changed copy. Unlike `model_copy`, it validates, so a mistyped field fails here."""
        return self.model_validate({**self.__dict__, **changes})


class Record(Value):
    """A value with an identity, kept in the store."""

    table: ClassVar[str]
    id: str

    def indexes(self) -> dict[str, float]:
        """The sorted indexes that list this record now, each with its score."""
        return {}
