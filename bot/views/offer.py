"""The form that asks what to make of a message."""

from bot.inbox.offers import Offer
from bot.slack.buttons import Press
from bot.views.blocks import Block, note, passage, plain
from bot.views.fields import FIELD_LIMIT, choice_field, form, text_field
from copydesk.text.wording import listed, shortened

CALLBACK = "offer"
_TITLE = "Make a post from this"
_USUAL_REQUEST = "Write one post from this"
_PLACES = {"thread": "In the message's thread", "direct": "In our direct messages"}


def offer_form(offer: Offer) -> Block:
    # Slack may count an emoji as two characters.
    fits = len(offer.words.encode("utf-16-le")) <= 2 * FIELD_LIMIT
    words = offer.words if offer.words and fits else _USUAL_REQUEST
    blocks = [
        *passage(shortened(offer.quoted or listed(f.name for f in offer.files), 500), "quote"),
        text_field("words", "What should I make of it?", words),
    ]
    if not offer.by_shortcut:
        blocks.append(note("Read this first: I will take it as your own request."))
    elif offer.thread:
        blocks.append(choice_field("place", "Where should I answer?", _PLACES))
    else:
        blocks.append(note("I will answer in our direct messages."))
    press = Press(verb="take_up", subject=offer.id)
    return form(press, offer.thread, _TITLE, "Send", blocks) | {"callback_id": CALLBACK}


def refusal_form(words: str) -> Block:
    """A shortcut may be used where the bot cannot write, and by someone it cannot write to."""
    return {
        "type": "modal",
        "title": plain(_TITLE),
        "close": plain("Close"),
        "blocks": passage(words, "section"),
    }
