"""An account is the team's, and is made in Slack. A connection is the host's, and holds no key."""

from datetime import datetime

from copydesk.networks import NETWORKS
from copydesk.store import Record, StoreReader, Transaction, Value


class Connection(Record):
    """The account on one network that a set of the host's keys gives access to.

    A Buffer key has one for each channel, and one with no network for the key itself.
    """

    table = "connection"
    network: str
    service: str
    # Whose account it is, as the service last said. Empty until it has.
    identity: str = ""
    name: str = ""
    # False once its keys are gone from the settings, or its channel from Buffer.
    is_given: bool = True
    # False if the service fetches pictures, and the host has no public address for them.
    takes_pictures: bool = True
    checked_at: datetime | None = None
    # Why the last check failed, and the posts whose threads have been told.
    trouble: str = ""
    warned: tuple[str, ...] = ()

    def indexes(self) -> dict[str, float]:
        return {"all": 0}

    @property
    def fault(self) -> str:
        return self.trouble if self.is_given else f"{self.service} is no longer connected."


class AccountRef(Value):
    """What a post, or a plan for one, knows of its account. Saving a post brings it up to date."""

    id: str
    network: str
    name: str
    approver: str = ""
    poster: str = ""
    # Whether there is another to tell it from, or to change to.
    has_others: bool = False
    is_removed: bool = False
    # Why its connection would fail now.
    fault: str = ""


class Account(Record):
    table = "account"
    brand: str
    network: str
    name: str
    # Of a brand's accounts on a network, the lowest is used when a request names none.
    rank: float
    # The id of the connection that publishes to it. Empty: a person posts by hand.
    connection: str = ""
    # Who gets its reminders, and who alone approves its posts. Empty: as for any post.
    poster: str = ""
    approver: str = ""
    voice: str = ""
    # Posts still name it, so it is kept.
    is_removed: bool = False
    version: int = 1

    def indexes(self) -> dict[str, float]:
        if self.is_removed:
            return {}
        linked = {"connected": 0.0} if self.connection else {}
        return {f"of:{self.brand}": self.rank, **linked}

    @property
    def label(self) -> str:
        network = NETWORKS[self.network].name
        # A webhook cannot say whose account it reaches, so that has its network's name.
        return network if self.name == network else f"{self.name} on {network}"


class AccountsCard(Record):
    """A message that lists a brand's accounts. Its view has the same id."""

    table = "accounts_card"
    brand: str
    at: datetime

    def indexes(self) -> dict[str, float]:
        return {"all": self.at.timestamp()}


def place_of(network: str, account: AccountRef | None) -> str:
    """What two posts must share to collide."""
    return account.id if account and account.network == network else network


def named(network: str, account: AccountRef | None) -> str:
    """The network, and the account if there are several."""
    is_one_of_many = account and account.has_others and account.network == network
    name = NETWORKS[network].name
    return (
        f"{name} ({account.name})" if account and is_one_of_many and account.name != name else name
    )


async def accounts_of(reader: StoreReader, brand: str) -> list[Account]:
    """Each network's usual one comes before its others."""
    found = await reader.scan(Account, f"of:{brand}")
    # A scan does not show its own transaction's writes, and posts are rerouted in that one.
    written = reader.written.values() if isinstance(reader, Transaction) else ()
    by_id = {each.id: each for each in (*found, *written) if isinstance(each, Account)}
    own = [each for each in by_id.values() if each.brand == brand and not each.is_removed]
    return sorted(own, key=lambda account: account.rank)


async def free_connections(reader: StoreReader) -> list[Connection]:
    taken = {account.connection for account in await reader.scan(Account, "connected")}
    every = await reader.scan(Connection, "all")
    return [each for each in every if each.network and each.is_given and each.id not in taken]
