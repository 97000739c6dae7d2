"""The account that a row's post goes to."""

from contextlib import suppress

from copydesk.accounts.records import AccountRef
from copydesk.accounts.roster import Roster, folded
from copydesk.errors import Question
from copydesk.posts.post import Post
from copydesk.text.wording import shortened
from scheduler.files.parsing.sheet import Row


def named_account(roster: Roster, row: Row) -> AccountRef | None:
    with suppress(Question):
        for account in roster.called(row.account, [row.network]) if row.account else ():
            if account.network == row.network:
                return roster.ref(account)
    return None


def account_key(roster: Roster, row: Row) -> str:
    """The same for two rows that mean one account. Empty if there is nothing to go by."""
    account = named_account(roster, row) or roster.usual(row.network)
    return account.id if account else folded(row.account)


def doubt_about(roster: Roster, row: Row) -> str:
    usual = roster.usual(row.network)
    if not (row.account and usual) or named_account(roster, row):
        return ""
    # With no quotation marks, it outlasts an edit of the post's words.
    name = shortened(row.account, 40)
    return f"The file names the account {name}, which I do not know. I chose {usual.name}."


def on_its_account(post: Post, roster: Roster, row: Row) -> Post:
    """With a doubt, `Approve all` leaves the post out, so that a person looks at its account."""
    account = named_account(roster, row) or roster.usual(row.network)
    doubts = filter(None, [*post.concerns, doubt_about(roster, row)])
    return post.but(account=account, concerns=list(doubts))
