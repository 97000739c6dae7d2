"""Where a message goes: a thread ("channel:ts"), the top of a channel, or a person."""

# Posts that the command line imported have no thread until someone gives them one.
NOWHERE = ""


def channel_of(thread: str) -> str:
    return thread.partition(":")[0]


def top_of(channel: str) -> str:
    return f"{channel}:"


def direct_to(member_id: str) -> str:
    return f"{member_id}:"


def is_thread(place: str) -> bool:
    return bool(place.partition(":")[2])


def is_private_talk(thread: str) -> bool:
    """Whether only one person can see it."""
    return thread.startswith(("D", "U", "W"))
