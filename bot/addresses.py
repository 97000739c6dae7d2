"""The rest of Copydesk knows a thread or a message only by an opaque id."""


def address(channel: str, ts: str) -> str:
    return f"{channel}:{ts}"


def channel_and_ts(thread: str) -> tuple[str, str]:
    channel, ts = thread.split(":")
    return channel, ts
