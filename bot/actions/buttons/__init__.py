"""What each button and form does, by subject. Each is one transaction, and waits for no model.

Importing this package declares every verb.
"""

from bot.actions.buttons import (  # noqa: F401
    accounts,
    brands,
    calendar,
    importing,
    kit,
    plans,
    post_forms,
    posts,
    proposals,
    replies,
    reports,
    results,
    series,
)
