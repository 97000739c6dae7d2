"""Makes the calls that publish. `outcomes` decides which call may be made."""

import asyncio
import mimetypes
from collections.abc import Awaitable, Callable

import structlog

from copydesk.keyed_tasks import KeyedTasks
from copydesk.networks import NETWORKS
from copydesk.pictures import hosting
from copydesk.pictures.files import Files
from copydesk.store import Store
from copydesk.store.fence import LeaseLost
from copydesk.telemetry.metrics import PUBLICATIONS, measured
from scheduler.publishers import Failed, LinkCard, Media, Outgoing, Publisher, Receipt, Unknown
from scheduler.publishing import outcomes
from scheduler.publishing.connections import Connections
from scheduler.publishing.publications import Publication

log = structlog.get_logger()


class Publishing:
    def __init__(
        self,
        store: Store,
        files: Files,
        connections: Connections,
        read_link: Callable[[str], Awaitable[LinkCard | None]],
        public_url: str | None,
        sweep_seconds: float,
    ) -> None:
        self._store = store
        self._files = files
        self._connections = connections
        self._read_link = read_link
        self._public_url = public_url
        self._sweep_seconds = sweep_seconds
        self._tasks: KeyedTasks | None = None

    @property
    def is_busy(self) -> bool:
        return bool(self._tasks and self._tasks.is_busy)

    async def run(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._connections.run())
            tasks = self._tasks = KeyedTasks(group, self._advance)
            async for _ in self._store.changes(Publication, every=self._sweep_seconds):
                now = self._store.clock().timestamp()
                for publication in await self._store.scan(Publication, "open", up_to=now):
                    tasks.start(publication.id)

    async def _advance(self, id: str) -> None:
        run = self._store.run
        # Before the intent is stored, so that a brake still counts while a service is asked.
        await self._connections.identify((await self._store.get(Publication, id)).connection)
        if not (begun := await run(outcomes.begin, id)):
            return
        publication, is_first_try = begun
        try:
            publisher = self._connections.publisher(
                publication.connection, publication.via, publication.identity
            )
            post = await self._outgoing(publication)
        except Failed as failure:
            await run(outcomes.failed if is_first_try else outcomes.in_doubt, id, str(failure))
            return
        try:
            receipt = None if is_first_try else await self._look_up(publisher, post, publication)
            if receipt is None and (is_first_try or await run(outcomes.may_send_again, id)):
                await self._store.require_lease()
                with measured(PUBLICATIONS, publication.network):
                    receipt = await publisher.send(post, publication.done)
        except LeaseLost:
            raise
        except _Rejected as failure:
            await run(outcomes.failed, id, str(failure))
        except Failed as failure:
            # A refusal of the second try says nothing about the first.
            await run(outcomes.failed if is_first_try else outcomes.in_doubt, id, str(failure))
        except Unknown as doubt:
            await run(outcomes.in_doubt, id, str(doubt))
        except Exception:
            log.exception("publishing failed", publication=id)
            await run(outcomes.in_doubt, id, "Something went wrong on my side.")
        else:
            if receipt:
                await run(outcomes.confirmed, id, receipt, publisher.steps(post))

    async def _look_up(
        self, publisher: Publisher, post: Outgoing, publication: Publication
    ) -> Receipt | None:
        try:
            return await publisher.look_up(
                post,
                publication.done,
                tried_at=publication.tried_at or publication.started_at,
                now=self._store.clock(),
                queued=publication.queued,
            )
        except Failed as failure:
            raise _Rejected(failure) from failure

    async def _outgoing(self, publication: Publication) -> Outgoing:
        approved, media = publication.approved, []
        for picture in approved.pictures:
            try:
                data = await self._files.read(picture.file)
            except OSError:
                raise Failed("Its picture is no longer stored.") from None
            kind = mimetypes.guess_type(picture.file)[0] or ""
            media.append(Media(data, kind, picture.file[-16:], picture.alt))
        replies = NETWORKS[publication.network].has_threads
        return Outgoing(
            key=publication.id,
            network=publication.network,
            parts=tuple(approved.words.messages if replies else approved.words.parts),
            comment="" if replies else approved.extras.comment,
            title=approved.title,
            media=tuple(media),
            started_at=publication.started_at,
            identity=publication.identity,
            host_picture=self._host_picture if self._public_url else None,
            read_link=self._read_link,
        )

    async def _host_picture(self, media: Media) -> str:
        return f"{self._public_url}{await hosting.host(self._store, media.data)}"


class _Rejected(Exception):
    """A look-up found that the service took the post and then failed it."""
