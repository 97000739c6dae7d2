"""Where a message goes: a thread ("channel:ts"), the top of a channel, or a person."""

# Posts that the command line imported have no thread until someone gives them one.
NOWHERE = ""


def address(channel: str, ts: str) -> str:
    """Of a message, and of the thread under it."""
    return f"{channel}:{ts}"


def top_of(channel: str) -> str:
    return address(channel, "")


def direct_to(member_id: str, brand: str = "") -> str:
    """A person hears of many brands, so the place says which one a message is about."""
    return address(member_id, "") + (f":{brand}" if brand else "")


def brand_in(place: str) -> str:
    """What `direct_to` was given."""
    return place.partition(":")[2].partition(":")[2] if is_a_person(place) else ""


def channel_of(place: str) -> str:
    return place.partition(":")[0]


def ts_of(place: str) -> str:
    """Empty at the top of a conversation."""
    return "" if is_a_person(place) else place.partition(":")[2]


def is_thread(place: str) -> bool:
    return bool(ts_of(place))


def is_a_person(place: str) -> bool:
    """Whether `direct_to` made it. It holds a member's id, because their DM is not opened yet."""
    return place.startswith(("U", "W"))


def is_in_a_dm(place: str) -> bool:
    """Whether it is in one person's DM with the bot."""
    return place.startswith("D") or is_a_person(place)
