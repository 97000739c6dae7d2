"""The form for a post's pictures, and how its answers change them."""

from collections.abc import Mapping, Sequence

from bot.slack.buttons import Press
from bot.views.blocks import Block
from bot.views.fields import FIELD_LIMIT, choice_field, file_field, form, text_field
from copydesk.errors import Refused
from copydesk.networks import NETWORKS
from copydesk.posts.pictures import with_new_pictures
from copydesk.posts.post import Picture, Post
from copydesk.text.lengths import utf16_units


def picture_form(press: Press, post: Post) -> Block:
    most, numbers = NETWORKS[post.network].max_pictures, range(1, len(post.pictures) + 1)
    each = "One line for each picture"
    fields = [
        text_field("words", "The picture or video to make", post.shot, optional=True),
        file_field("Attach pictures", "png", "jpg", "jpeg", "gif", "webp", most=most),
    ]
    if not post.pictures:
        fields.append(text_field("alt", "Alt text", _fitting(post.alt), hint=each, optional=True))
    else:
        choices = {"keep": "Keep them all"}
        if post.pictures[1:]:
            choices |= {f"replace {n}": f"Replace picture {n}" for n in numbers}
            choices |= {f"remove {n}": f"Remove picture {n}" for n in numbers}
        choices["remove"] = f"Replace or remove {'them all' if post.pictures[1:] else 'it'}"
        fields += [
            text_field("new_alt", "Alt text of what you attach", hint=each, optional=True),
            choice_field("keep", "Its present pictures", choices),
            *(
                text_field(
                    _alt_field(n), f"Alt text of picture {n}", _fitting(p.alt), optional=True
                )
                for n, p in zip(numbers, post.pictures, strict=True)
            ),
        ]
    return form(press, post.thread, f"Picture for post {post.number}", "Save", fields)


def edited_pictures(
    post: Post, values: Mapping[str, str], attached: Sequence[Picture]
) -> list[Picture]:
    typed = [values.get(_alt_field(n), "").strip() for n in range(1, len(post.pictures) + 1)]
    kept = [p.but(alt=alt or p.alt) for p, alt in zip(post.pictures, typed, strict=True)]
    action, _, number = values.get("keep", "keep").partition(" ")
    chosen = [int(number)] if number else list(range(1, len(kept) + 1)) * (action == "remove")
    if action == "replace" and len(attached) != 1:
        raise Refused(f"Attach one picture to take the place of picture {number}.")
    text = values.get("new_alt" if post.pictures else "alt", "").strip()
    alts = [line.strip() for line in text.splitlines() if line.strip()] if attached[1:] else [text]
    if not text:
        # Whoever rewrote the alt text of a picture that is going meant it for the new one.
        alts = [kept[n - 1].alt if kept[n - 1] != post.pictures[n - 1] else "" for n in chosen]
    elif attached and len(alts) > len(attached):
        raise Refused(f"That is {len(alts)} lines of alt text for {len(attached)} pictures.")
    return with_new_pictures(post.but(pictures=kept), attached, alts, in_place_of=chosen)


def _alt_field(number: int) -> str:
    return f"alt{number}" if number > 1 else "alt"


def _fitting(alt: str) -> str:
    """One that no field can hold is over every network's limit too, and must be written anew."""
    return alt if utf16_units(alt) <= FIELD_LIMIT else ""
