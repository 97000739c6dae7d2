"""The words that a post has had, each with who wrote them."""

from typing import NamedTuple

from copydesk.posts.post import Change, Draft, Post


class Version(NamedTuple):
    words: Draft
    # Empty for Copydesk.
    author: str
    # The change that brought it. None for the first.
    change: Change | None
    # Where in the history it was replaced. None for the present one.
    position: int | None


def words_before(change: Change, post: Post) -> Draft:
    return Draft(
        text=change.text_before,
        title=change.title_before,
        extras=change.extras_before,
        is_thread=post.is_thread if change.was_a_thread is None else change.was_a_thread,
    )


def versions_of(post: Post) -> list[Version]:
    """Oldest first. Words that were restored keep their first author."""
    ends = [(at, change) for at, change in enumerate(post.history) if change.text_before]
    had = [*((at, words_before(change, post)) for at, change in ends), (None, post)]
    was_given = post.word_for_word or post.is_imported or (ends and ends[0][1].was_given)
    versions: list[Version] = []
    for (position, words), change in zip(had, [None, *(change for _, change in ends)], strict=True):
        if not change:
            author = post.owner if was_given else ""
        elif change.action == "restored":
            same = (v for v in versions if v.words.words.laid_out == words.words.laid_out)
            author = next((version.author for version in same), change.by)
        else:
            author = change.by if change.action == "edited" else ""
        versions.append(Version(words, author, change, position))
    return versions
