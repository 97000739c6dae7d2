"""How a button's verb is declared: by a decorator, on its function in bot/actions/buttons."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.inbox.attached import Attached
from bot.slack.buttons import Press, Verb
from bot.views.blocks import Block
from copydesk.access.members import Member
from copydesk.errors import Refused
from copydesk.store import Store, StoreReader, Transaction


@dataclass(frozen=True)
class Click:
    tx: Transaction
    id: str
    press: Press
    # Where an answer belongs.
    thread: str
    by: Member
    # When it was clicked, which can be well before it is handled.
    at: datetime


@dataclass(frozen=True)
class FormWanted:
    store: Store
    press: Press
    thread: str
    by: Member


@dataclass(frozen=True)
class Submission:
    tx: Transaction
    id: str
    press: Press
    thread: str
    by: Member
    values: dict[str, str]
    attached: Attached
    # The people who were chosen in it.
    named: Sequence[Member]

    @property
    def words(self) -> str:
        return self.values.get("words", "").strip()

    def required_words(self) -> str:
        if not self.words:
            raise Refused("Enter some text.")
        return self.words


# It may return what the person should be told besides the cards.
OnClick = Callable[[Click], Awaitable[list[str] | None]]
OnSubmit = Callable[[Submission], Awaitable[None]]
# It refuses what the submission would refuse, so that nobody types in vain.
Opens = Callable[[FormWanted], Awaitable[Block]]
# The ids of the posts that must not go out between a click's ack and its handling. None for all.
Stops = Callable[[StoreReader, Press], Awaitable[list[str] | None]]


async def no_post(_: StoreReader, __: Press) -> list[str]:
    return []


async def its_post(_: StoreReader, press: Press) -> list[str]:
    return [press.subject]


async def any_post(_: StoreReader, __: Press) -> None:
    return None


@dataclass(frozen=True)
class Declared:
    """The options that `button` and `form` take."""

    stops: Stops
    # With no subject it is on a page for one person, so its answer goes to their DM.
    is_personal: bool
    # False if it only stops or closes something, and so works for someone who has left its brand.
    needs_its_brand: bool


@dataclass(frozen=True)
class Button(Declared):
    on_click: OnClick


@dataclass(frozen=True)
class Modal(Declared):
    opens: Opens


@dataclass(frozen=True)
class Form(Modal):
    on_submit: OnSubmit
    # For work that could outlast Slack's ack: only this comes first, and the rest is queued.
    checks: OnSubmit | None = None


VERBS: dict[Verb, Declared] = {}


def button(
    verb: Verb, *, stops: Stops = no_post, is_personal: bool = False, needs_its_brand: bool = True
) -> Callable[[OnClick], OnClick]:
    """Declares a button that acts at once."""

    def declare(on_click: OnClick) -> OnClick:
        _add(verb, Button(stops, is_personal, needs_its_brand, on_click))
        return on_click

    return declare


def form(
    verb: Verb,
    *,
    opens: Opens,
    checks: OnSubmit | None = None,
    stops: Stops = no_post,
    is_personal: bool = False,
    needs_its_brand: bool = True,
) -> Callable[[OnSubmit], OnSubmit]:
    """Declares a button that opens a form. The function is called when that is submitted."""

    def declare(on_submit: OnSubmit) -> OnSubmit:
        _add(verb, Form(stops, is_personal, needs_its_brand, opens, on_submit, checks))
        return on_submit

    return declare


def modal(verb: Verb) -> Callable[[Opens], Opens]:
    """Declares a button that opens something to read, with nothing to submit."""

    def declare(opens: Opens) -> Opens:
        _add(verb, Modal(no_post, is_personal=False, needs_its_brand=True, opens=opens))
        return opens

    return declare


def _add(verb: Verb, declared: Declared) -> None:
    if VERBS.setdefault(verb, declared) is not declared:
        raise ValueError(f"The verb {verb} is declared twice.")
