"""The networks that Copydesk writes for, and the other places that copy goes to, as data."""

from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import quote

from copydesk.text import lengths


@dataclass(frozen=True)
class Network:
    id: str
    name: str
    limit: int
    length: Callable[[str], int]
    other_names: tuple[str, ...] = ()
    max_bytes: int | None = None
    max_hashtags: int | None = None
    max_links: int | None = None
    title_limit: int | None = None
    title_length: Callable[[str], int] = lengths.utf16_units
    alt_limit: int | None = None
    comment_limit: int | None = None
    max_pictures: int = 4
    # The tallest and the widest picture that its feed shows whole.
    shapes: tuple[str, str] | None = None
    crops_to_the_first: bool = False
    needs_media: bool = False
    needs_title: bool = False
    # A hashtag is written #like this#.
    closes_hashtags: bool = False
    has_threads: bool = False
    # The language that its readers expect, whatever the brief's.
    language: str | None = None
    # Their time zone, whatever the asker's.
    zone: str | None = None
    compose: str | None = None
    # Otherwise a person always sends it, and it is written only when it is asked for.
    is_social: bool = True
    title_name: str = "Title"
    has_preview: bool = False
    needs_preview: bool = False
    takes_markdown: bool = False

    def compose_link(self, text: str) -> str | None:
        return self.compose + quote(text, safe="") if self.compose else None


NETWORKS = {
    network.id: network
    for network in (
        Network(
            "x", "X", 280, lengths.on_x, ("twitter", "推特"), has_threads=True, alt_limit=1000,
            compose="https://x.com/intent/tweet?text=",
        ),
        Network(
            "linkedin", "LinkedIn", 3000, lengths.utf16_units, ("linked in", "领英"),
            comment_limit=1250, max_pictures=20, shapes=("4:5", "3:1"),
            alt_limit=4086, compose="https://www.linkedin.com/feed/?shareActive=true&text=",
        ),
        Network(
            "instagram", "Instagram", 2200, lengths.utf16_units, ("insta", "ig"),
            alt_limit=1000, max_hashtags=5, needs_media=True,
            max_pictures=20, shapes=("4:5", "1.91:1"), crops_to_the_first=True,
        ),
        Network(
            "facebook", "Facebook", 63206, lengths.utf16_units, ("fb", "脸书"),
            comment_limit=8000, max_pictures=10,
        ),
        Network(
            "threads", "Threads", 500, lengths.on_threads, max_hashtags=1, max_links=5,
            max_pictures=20, shapes=("1:10", "10:1"),
            has_threads=True, alt_limit=1000, compose="https://www.threads.com/intent/post?text=",
        ),
        Network(
            "tiktok", "TikTok", 2200, lengths.utf16_units, ("tik tok",),
            max_hashtags=5, title_limit=90, needs_media=True, comment_limit=150, max_pictures=20,
        ),
        Network(
            "bluesky", "Bluesky", 300, lengths.graphemes, ("bsky",), max_bytes=3000,
            has_threads=True, alt_limit=2000, compose="https://bsky.app/intent/compose?text=",
        ),
        Network("mastodon", "Mastodon", 500, lengths.on_mastodon, has_threads=True, alt_limit=1500),
        Network(
            "xiaohongshu", "Xiaohongshu", 1000, lengths.utf16_units,
            ("rednote", "red note", "little red book", "xhs", "小红书"),
            max_hashtags=10, title_limit=20, title_length=lengths.ascii_as_half,
            max_pictures=18, shapes=("3:4", "2:1"), crops_to_the_first=True,
            needs_media=True, needs_title=True, language="Chinese", zone="Asia/Shanghai",
        ),
        Network(
            "weibo", "Weibo", 2000, lengths.ascii_as_half, ("微博",), closes_hashtags=True,
            language="Chinese", zone="Asia/Shanghai", comment_limit=140, max_pictures=18,
            compose="https://service.weibo.com/share/share.php?title=",
        ),
        # These limits are ours: what the Edit form can hold.
        Network(
            "email", "Email", 30_000, lengths.utf16_units, is_social=False, max_pictures=10,
            title_limit=150, needs_title=True, title_name="Subject",
            has_preview=True, needs_preview=True,
        ),
        Network(
            "newsletter", "Newsletter", 30_000, lengths.utf16_units, is_social=False,
            max_pictures=10, title_limit=150, needs_title=True, title_name="Headline",
            has_preview=True,
        ),
        Network(
            "article", "Article", 30_000, lengths.utf16_units, ("blog",), is_social=False,
            max_pictures=10, title_limit=150, needs_title=True, takes_markdown=True,
        ),
    )
}  # fmt: skip

SOCIAL = {id: network for id, network in NETWORKS.items() if network.is_social}

NETWORK_BY_NAME = {
    name: network for network in NETWORKS.values() for name in (network.id, *network.other_names)
}
