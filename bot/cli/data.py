"""`copydesk export`, and finding the data that a command is to work on."""

import sys

from bot.settings import Settings
from copydesk.brands.belonging import brand_id_of
from copydesk.brands.brand import all_brands
from copydesk.brands.naming import brand_named
from copydesk.clock import system_clock
from copydesk.errors import Refused
from copydesk.networks import NETWORK_BY_NAME, NETWORKS
from copydesk.posts.post import Post
from copydesk.store import StoreReader
from copydesk.store.opening import has_a_store, open_store
from scheduler.files.export import Format, export, export_notes


def say(words: object) -> None:
    print(words, file=sys.stderr)


async def exported(
    settings: Settings, format: Format, network: str | None, sandbox: bool, brand: str | None = None
) -> bytes:
    if network and network.lower() not in NETWORK_BY_NAME:
        raise Refused(f"--network: “{network}” is not one of {', '.join(NETWORKS)}.")
    posts: list[Post] = []
    if source := with_data(settings, sandbox):
        async with open_store(source) as store:
            posts = await _of_the_brand(store, brand)
    if network:
        posts = [post for post in posts if post.network == NETWORK_BY_NAME[network.lower()].id]
    content = export(posts, format, system_clock())
    for note in export_notes(posts, format, system_clock()):
        say(note)
    return content + b"\n" * (format == "json")


async def _of_the_brand(reader: StoreReader, name: str | None) -> list[Post]:
    """A file is often handed to a client, so it mixes brands only when that is asked for."""
    posts, brands = await reader.scan(Post, "all"), await all_brands(reader)
    if (name or "").lower() == "all" or (not name and len(brands) == 1):
        return posts
    if not (brand := await brand_named(reader, name) if name else None):
        raise Refused(f"--brand: name one of {', '.join(each.name for each in brands)}, or all.")
    return [post for post in posts if await brand_id_of(reader, post.thread) == brand.id]


def with_data(settings: Settings, sandbox: bool) -> Settings | None:
    if not sandbox and has_a_store(settings):
        return settings
    if has_a_store(settings.in_the_sandbox()):
        if not sandbox:
            say("Only the sandbox has run here, so this is its data.")
        return settings.in_the_sandbox()
    say(f"Nothing is stored in {settings.copydesk_data_dir} yet.")
    return None
