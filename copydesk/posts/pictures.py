"""Which pictures a post has once new ones arrive, and what describes each."""

from collections.abc import Sequence

from copydesk.errors import Refused
from copydesk.posts.post import Picture, Post


def with_new_pictures(
    post: Post, new: Sequence[Picture], alts: Sequence[str], *, in_place_of: Sequence[int] = ()
) -> list[Picture]:
    """They take those places, counted from 1, and then follow the rest. A place left over closes.

    No picture is given another's alt text. One that has none takes its slide's words.
    """
    if unknown := [n for n in in_place_of if not 1 <= n <= len(post.pictures)]:
        raise Refused(f"Post {post.number} has no picture {unknown[0]}.")
    places = dict(zip(dict.fromkeys(in_place_of), range(len(new)), strict=False))
    # Each is a picture that stays, or the position of a new one.
    order = [
        places.get(number, picture)
        for number, picture in enumerate(post.pictures, 1)
        if number in places or number not in in_place_of
    ]
    order += range(len(places), len(new))
    slides = [" ".join(p.published.split()) for p in post.extras.pieces if p.kind == "slide"]

    def described(position: int, slide: int) -> Picture:
        fitting = [*alts[position : position + 1], *slides[slide : slide + 1]]
        return new[position].but(alt=next(filter(None, fitting), new[position].alt))

    return [described(each, at) if isinstance(each, int) else each for at, each in enumerate(order)]
