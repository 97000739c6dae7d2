"""Shares COPYDESK_PROMPT_TOKENS between the things that a prompt could hold."""

from collections.abc import Mapping, Sequence

from copydesk.text.relevance import most_relevant, sentences
from graph.state import Services

# Sizes are in bytes, of which a token is at least three in English and in Chinese.
_BYTES_A_TOKEN = 3
# A prompt's instructions, its craft guide, the plan and a draft.
_INSTRUCTIONS = 16_000
# A small model reads slowly, so what one of these leaves unused goes to no other.
_FOR_A_SMALL_MODEL = {
    "fact": 1500,
    "voice": 400,
    "audience": 300,
    "banned": 300,
    "example": 700,
    "bad_example": 400,
    "lesson": 700,
    "document": 2500,
}


def size(text: str) -> int:
    return len(text.encode())


def room_for_posts(services: Services) -> int:
    """For the thread's other posts."""
    return 0 if services.has_a_small_model else services.prompt_tokens // 2


def room_beside(material: str, services: Services) -> int:
    return services.prompt_tokens * _BYTES_A_TOKEN - _INSTRUCTIONS - size(material)


def rooms_for(
    material: Mapping[str, Sequence[str]], services: Services, brief: str
) -> dict[str, int]:
    """For the documents, and for each kind of entry in a kit."""
    if services.has_a_small_model:
        return _FOR_A_SMALL_MODEL
    spoken_for = _INSTRUCTIONS + room_for_posts(services) + size(brief)
    room = max(
        services.prompt_tokens * _BYTES_A_TOKEN - spoken_for, sum(_FOR_A_SMALL_MODEL.values())
    )
    needs = [sum(map(size, material.get(kind, ()))) for kind in _FOR_A_SMALL_MODEL]
    return dict(zip(_FOR_A_SMALL_MODEL, shared_out(needs, room), strict=True))


def shared_out(needs: Sequence[int], room: int) -> list[int]:
    """Small needs are met whole, and the rest share what is left equally."""
    shares = [0] * len(needs)
    for served, position in enumerate(sorted(range(len(needs)), key=needs.__getitem__)):
        shares[position] = min(needs[position], room // (len(needs) - served))
        room -= shares[position]
    return shares


def best_passages(text: str, topic: str, characters: int) -> str:
    """Whole paragraphs where there is room for several, in their own order."""
    passages = [
        passage[: characters // 2]
        for paragraph in text.splitlines()
        for passage in (sentences(paragraph) if len(paragraph) > characters // 4 else [paragraph])
        if passage.strip()
    ]
    return "\n".join(most_relevant(passages, topic, characters))
