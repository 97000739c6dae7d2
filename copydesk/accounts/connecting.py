"""Keeps the stored connections in step with the host's settings, and with what services say."""

from collections.abc import Sequence

from copydesk.accounts.managing import MAX_NAME, review_posts
from copydesk.accounts.records import Account, Connection, accounts_of
from copydesk.brands.brand import WORKSPACE
from copydesk.networks import NETWORKS
from copydesk.store import Transaction
from copydesk.text.wording import shortened


async def set_connections(tx: Transaction, given: Sequence[Connection]) -> None:
    """At start. A Buffer key's channels are assumed to exist for as long as the key is set."""
    wanted = {each.id: each for each in given}
    stored = {each.id: each for each in await tx.scan(Connection, "all")}
    changed = [each for each in given if each.id not in stored]
    for id, old in stored.items():
        new = wanted.get(id.partition("/")[0])
        if new is None:
            changed.append(old.but(is_given=False))
        elif new.service != old.service:
            changed.append(new)
        else:
            changed.append(old.but(is_given=True, takes_pictures=new.takes_pictures))
    await save_connections(tx, changed)


async def save_connections(tx: Transaction, connections: Sequence[Connection]) -> None:
    networks, moved = set(), []
    for new in connections:
        old = await tx.find(Connection, new.id)
        if old == new:
            continue
        tx.put(new)
        if old and old == new.but(checked_at=old.checked_at, warned=old.warned):
            continue
        networks.add(new.network)
        accounts = [a for a in await tx.scan(Account, "connected") if a.connection == new.id]
        if old is None and new.id == new.network:
            await _add_to_the_workspace(tx, new)
        elif old and (old.service != new.service or old.identity not in ("", new.identity)):
            moved += [account.id for account in accounts]
        for account in accounts:
            # It keeps a name that a person gave it.
            if old and account.name == name_for(old) != name_for(new):
                tx.put(account.but(name=name_for(new), version=account.version + 1))
    if networks:
        await review_posts(
            tx, networks, moved, "the keys in the settings now belong to another account"
        )


def name_for(connection: Connection) -> str:
    return shortened(connection.name, MAX_NAME) or NETWORKS[connection.network].name


async def _add_to_the_workspace(tx: Transaction, connection: Connection) -> None:
    """The plain settings give one account for a network, with nothing to do in Slack."""
    last = max((account.rank for account in await accounts_of(tx, WORKSPACE)), default=0)
    tx.put(
        Account(
            id=f"settings:{connection.id}",
            brand=WORKSPACE,
            network=connection.network,
            name=name_for(connection),
            rank=last + 1,
            connection=connection.id,
        )
    )
