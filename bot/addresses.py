"""The rest of Copydesk knows a thread or a message only by an opaque id."""


def address(channel: str, ts: str) -> str:
    return f"{channel}:{ts}"


def channel_and_ts(thread: str) -> tuple[str, str]:
    """At the top of a conversation, the ts is empty."""
    channel, ts = thread.split(":")
    return channel, ts


def permalink(workspace_url: str, thread: str, ts: str = "") -> str:
    """To a message in the thread, or else to the thread."""
    channel, parent = channel_and_ts(thread)
    link = f"{workspace_url.rstrip('/')}/archives/{channel}"
    if ts or parent:
        link += f"/p{(ts or parent).replace('.', '')}"
    return f"{link}?thread_ts={parent}" if parent else link
