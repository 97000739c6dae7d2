"""Set-ups in which the calendar could vanish."""

import asyncio
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from copydesk.settings import CoreSettings

# Each of these hosts sets its variable, and wipes the app's own disk at every deploy.
_HOSTS = ("DYNO", "RENDER", "K_SERVICE", "FLY_APP_NAME", "RAILWAY_ENVIRONMENT_NAME")
_FLEETING = ("overlay", "tmpfs", "ramfs")


async def durability_warnings(settings: CoreSettings) -> list[str]:
    if settings.redis_url:
        return await _of_redis(settings.redis_url.get_secret_value())
    if not _is_temporary(settings.copydesk_data_dir):
        return []
    return [
        f"{settings.copydesk_data_dir} seems to be on a temporary disk, so a restart may lose the "
        "calendar. Set REDIS_URL, or put COPYDESK_DATA_DIR on a disk that lasts."
    ]


async def _of_redis(url: str) -> list[str]:
    from redis.exceptions import RedisError, ResponseError

    from copydesk.store.redis_connections import connect

    async with connect(url) as client:
        try:
            async with asyncio.timeout(5):
                info = await client.info()
        except ResponseError:
            return ["Redis will not say whether it evicts or persists. Ask its host."]
        except (RedisError, OSError):
            return []  # Opening the store will say why.
    found = []
    if (policy := info.get("maxmemory_policy", "noeviction")) != "noeviction":
        found.append(
            f"Redis evicts keys when it is full ({policy}), and may drop posts. "
            "Set maxmemory-policy to noeviction."
        )
    if not info.get("aof_enabled"):
        found.append(
            "Redis does not persist each write, so its restart may lose approvals and repeat "
            "posts. Set appendonly to yes, and appendfsync to always."
        )
    return found


def _is_temporary(folder: Path) -> bool:
    folder = folder.resolve()
    mounts = {Path("/"): ""}
    with suppress(OSError):
        lines = Path("/proc/mounts").read_text(errors="replace").splitlines()
        mounts |= {Path(line.split()[1]): line.split()[2] for line in lines}
    mount = next((at for at in (folder, *folder.parents) if at in mounts), Path("/"))
    is_own_disk = mount == Path("/") and any(name in os.environ for name in _HOSTS)
    in_tmp = folder.is_relative_to(Path(tempfile.gettempdir()).resolve())
    return is_own_disk or in_tmp or mounts[mount] in _FLEETING
