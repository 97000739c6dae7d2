"""A brand's accounts, and which of them a request means."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self
from unicodedata import normalize

from copydesk.accounts.records import Account, AccountRef, accounts_of
from copydesk.brands.belonging import brand_id_of
from copydesk.errors import Question
from copydesk.store import StoreReader
from copydesk.text.wording import shortened

_CHOICES = 4


class Spot(NamedTuple):
    """Where a post goes. The network is empty while that is open."""

    network: str
    account: AccountRef | None = None


@dataclass(frozen=True)
class Roster:
    # A network's first is the one to use when none is named.
    accounts: Sequence[Account] = ()

    def on(self, *networks: str) -> list[Account]:
        return [account for account in self.accounts if account.network in networks]

    def ref(self, account: Account) -> AccountRef:
        return AccountRef(
            **account.model_dump(include=set(AccountRef.model_fields)),
            has_others=any(other.id != account.id for other in self.on(account.network)),
        )

    def usual(self, network: str) -> AccountRef | None:
        return next(map(self.ref, self.on(network)), None)

    def kept(self, network: str, account: AccountRef | None) -> AccountRef | None:
        """For a planned post whose network may have changed."""
        return account if account and account.network == network else self.usual(network)

    def following(self, used: Iterable[AccountRef | None]) -> Self:
        """More posts for a campaign keep to its accounts, the least used first."""
        ids = [account.id for account in used if account]
        in_order = sorted(self.accounts, key=lambda a: (a.id not in ids, ids.count(a.id)))
        return type(self)(in_order)

    def spots(self, networks: Sequence[str], names: Sequence[str]) -> list[Spot]:
        """One for each account that is named, and one for each network that has none named."""
        chosen = {each.id: each for name in names for each in self.called(name, networks)}
        spots = []
        for network in dict.fromkeys([*networks, *(each.network for each in chosen.values())]):
            own = [self.ref(each) for each in chosen.values() if each.network == network]
            spots += [Spot(network, each) for each in own] or [Spot(network, self.usual(network))]
        return spots

    def called(self, name: str, networks: Sequence[str] = ()) -> list[Account]:
        """The accounts with this name, one for each network at most. If in doubt, it asks."""
        near = self.on(*networks) if networks else self.accounts
        for among in (near, self.accounts):
            fitting = _fitting(name, among)
            if len(fitting) == 1 or (fitting and networks and among is near):
                return fitting
            if fitting:
                raise Question("Which account do you mean?", *_labels(fitting))
        if not near:
            # Nothing publishes there, and whoever posts by hand knows where to.
            return []
        raise Question(
            f"I know no account called “{shortened(name, 60)}”. Which one should I use? "
            "To add one, say: show accounts",
            *_labels(near),
        )

    def unknown(self, names: Sequence[str], networks: Sequence[str]) -> list[str]:
        """Names of accounts on networks that have none. Elsewhere they bring a question."""
        return [shortened(n, 60) for n in dict.fromkeys(names) if not self.called(n, networks)]

    def added(self, names: Sequence[str], network: str) -> tuple[Account | None, list[str]]:
        """The account that has since been added for a post, and the names still in doubt.

        A name that has turned up only on other networks was meant for other posts. Of several
        that remain, only a person knows which is this post's.
        """
        own = self.on(network)
        left = [name for name in names if _fitting(name, own) or not _fitting(name, self.accounts)]
        if len(left) == 1 and (fitting := _fitting(left[0], own)):
            return fitting[0], []
        return None, left


async def roster_of(reader: StoreReader, place: str) -> Roster:
    return Roster(await accounts_of(reader, await brand_id_of(reader, place)))


def folded(name: str) -> str:
    plain = normalize("NFKC", name).translate(str.maketrans("’", "'", "«»"))
    return " ".join(plain.casefold().split()).removeprefix("@")


def _fitting(name: str, accounts: Sequence[Account]) -> list[Account]:
    return [each for each in accounts if folded(name) in (folded(each.name), folded(each.label))]


def _labels(accounts: Sequence[Account]) -> list[str]:
    return [account.label for account in accounts[:_CHOICES]]
