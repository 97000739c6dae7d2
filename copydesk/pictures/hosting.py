"""Pictures at a public address, for a service that fetches them. The address is the secret."""

import secrets
from datetime import datetime, timedelta

from copydesk.pictures.files import Files
from copydesk.store import Record, Store, Transaction

PATH = "pictures"
# Buffer fetches a picture as the post goes out, and its queue is watched for a day.
LASTS = timedelta(days=2)


class HostedPicture(Record):
    table = "hosted_picture"
    file: str
    until: datetime

    def indexes(self) -> dict[str, float]:
        return {"expires": self.until.timestamp()}


async def host(store: Store, picture: bytes) -> str:
    """Returns its path under the public address."""
    file = await Files(store.backend).save_picture("The picture", picture)
    id = f"{secrets.token_hex(24)}.{file.rpartition('.')[2]}"

    async def keep(tx: Transaction) -> None:
        tx.put(HostedPicture(id=id, file=file, until=tx.now + LASTS))

    await store.run(keep)
    return f"{PATH}/{id}"
