"""Serves a picture to the service that is publishing its post."""

import mimetypes

from aiohttp import web

from copydesk.pictures.files import Files
from copydesk.pictures.hosting import PATH, HostedPicture
from copydesk.store import Store

_HEADERS = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex"}


def routes(store: Store) -> list[web.RouteDef]:
    async def picture(request: web.Request) -> web.Response:
        hosted = await store.find(HostedPicture, request.match_info["id"])
        if not hosted or hosted.until <= store.clock():
            raise web.HTTPNotFound
        content = await Files(store.backend).read(hosted.file)
        kind = mimetypes.guess_type(hosted.file)[0]
        return web.Response(body=content, content_type=kind, headers=_HEADERS)

    return [web.get(f"/{PATH}/{{id:[0-9a-f]+[.][a-z]+}}", picture)]
