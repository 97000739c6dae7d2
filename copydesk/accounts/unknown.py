"""What a card says when its request named an account that the brand did not have."""

from collections.abc import Sequence

from copydesk.accounts.records import AccountRef
from copydesk.text.wording import listed


def about_unknown(names: Sequence[str], instead: AccountRef | None) -> str:
    """`instead` is the account that has been added on that network since, under another name."""
    called = listed(f"“{name}”" for name in names)
    if instead:
        return f"You asked for {called}. Check that {instead.name} is the account that you meant."
    return f"I know no account called {called}. To add it, say: show accounts"
