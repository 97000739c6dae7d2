"""A post's figures at one moment, and where they came from."""

from datetime import datetime
from typing import Literal

from pydantic import NonNegativeInt

from copydesk.store import Value
from copydesk.text.wording import counted

# After a day, after a week, on `show results`, or typed into the form.
Occasion = Literal["day", "week", "request", "hand"]
# No count is this large.
MOST = 10**12


class Figures(Value):
    """None is unknown. It is never shown, summed or averaged as zero."""

    impressions: NonNegativeInt | None = None
    # People, where impressions count each time that it was seen.
    reach: NonNegativeInt | None = None
    likes: NonNegativeInt | None = None
    comments: NonNegativeInt | None = None
    # Reposts and quotes together.
    shares: NonNegativeInt | None = None
    saves: NonNegativeInt | None = None
    clicks: NonNegativeInt | None = None

    @property
    def known(self) -> dict[str, int]:
        return self.model_dump(exclude_none=True)

    @property
    def in_words(self) -> str:
        return ", ".join(
            f"{count:,} reached" if name == "reach" else counted(count, name.removesuffix("s"))
            for name, count in self.known.items()
        )


class Measurement(Value):
    figures: Figures
    # A service's name, or that of the person who typed them in.
    source: str
    at: datetime
    occasion: Occasion
