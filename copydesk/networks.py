"""The networks that Copydesk writes for, as data."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from copydesk import lengths


@dataclass(frozen=True)
class Network:
    id: str
    name: str
    limit: int
    length: Callable[[str], int]
    usual_words: int
    other_names: tuple[str, ...] = ()
    max_bytes: int | None = None
    max_hashtags: int | None = None
    max_links: int | None = None
    needs_media: bool = False
    compose: str | None = None

    def compose_link(self, text: str) -> str | None:
        return self.compose + quote(text, safe="") if self.compose else None


NETWORKS = {
    network.id: network
    for network in (
        Network(
            "x", "X", 280, lengths.on_x, 30, ("twitter", "推特"),
            compose="https://x.com/intent/tweet?text=",
        ),
        Network(
            "linkedin", "LinkedIn", 3000, lengths.utf16_units, 80, ("linked in", "领英"),
            compose="https://www.linkedin.com/feed/?shareActive=true&text=",
        ),
        Network(
            "instagram", "Instagram", 2200, lengths.utf16_units, 50, ("insta", "ig"),
            max_hashtags=5, needs_media=True,
        ),
        Network("facebook", "Facebook", 63206, lengths.utf16_units, 60, ("fb", "脸书")),
        Network(
            "threads", "Threads", 500, lengths.on_threads, 45, max_hashtags=1, max_links=5,
            compose="https://www.threads.com/intent/post?text=",
        ),
        Network(
            "tiktok", "TikTok", 2200, lengths.utf16_units, 30, ("tik tok",),
            max_hashtags=5, needs_media=True,
        ),
        Network(
            "bluesky", "Bluesky", 300, lengths.graphemes, 30, ("bsky",), max_bytes=3000,
            compose="https://bsky.app/intent/compose?text=",
        ),
        Network("mastodon", "Mastodon", 500, lengths.on_mastodon, 45),
        Network(
            "xiaohongshu", "Xiaohongshu", 1000, lengths.utf16_units, 100,
            ("rednote", "red note", "little red book", "xhs", "小红书"),
            max_hashtags=10, needs_media=True,
        ),
        Network(
            "weibo", "Weibo", 2000, lengths.ascii_as_half, 60, ("微博",),
            compose="https://service.weibo.com/share/share.php?title=",
        ),
    )
}  # fmt: skip

NETWORK_BY_NAME = {
    name: network for network in NETWORKS.values() for name in (network.id, *network.other_names)
}
