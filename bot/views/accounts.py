"""The list of a brand's accounts, and its forms."""

from collections.abc import Mapping, Sequence

from bot.slack.buttons import Press
from bot.views.blocks import (
    Block,
    Message,
    actions,
    button,
    escape,
    labelled,
    line,
    note,
    person,
    plain,
    rich,
    section,
    words,
)
from bot.views.fields import choice_field, field, form, text_field
from copydesk.accounts.connecting import name_for
from copydesk.accounts.records import Account, Connection
from copydesk.accounts.roster import Roster
from copydesk.accounts.tracking import USUAL_PARAMETERS, Tracking
from copydesk.brands.brand import Brand
from copydesk.networks import NETWORKS
from copydesk.posts.post import Post
from copydesk.text.wording import counted, listed, shortened

BY_HAND = "by hand:"
_MOST_OPTIONS = 100
_NONE_YET = "None yet, so each post comes as a reminder to whoever asked for it."


def accounts_card(
    brand: Brand,
    roster: Roster,
    connections: Mapping[str, Connection],
    free: int,
    tracking: Tracking | None,
) -> Message:
    heading = f"Accounts of {escape(brand.title)}"
    blocks = [section(f"*{heading}*")] + [note(_NONE_YET)] * (not roster.accounts)
    for network in NETWORKS:
        for position, account in enumerate(own := roster.on(network)):
            is_usual = position == 0 and len(own) > 1
            edit = Press(verb="edit_account", subject=account.id, seen=str(account.version))
            label = plain(account.label + "  ·  used unless another is named" * is_usual)
            blocks += [
                {"type": "divider"},
                {"type": "section", "text": label, "accessory": button("Edit", edit)},
                rich(*_described(account, connections.get(account.connection))),
            ]
    keys = [each for each in connections.values() if each.is_given and not each.network]
    lines = [labelled("⚠️ Channels not listed", key.trouble) for key in keys if key.trouble]
    if free:
        waiting = f"{counted(free, 'connected account')} that no brand has yet. Choose Add account."
        lines.append(labelled("Ready to add", waiting))
    is_on = tracking and tracking.domains
    lines.append(
        labelled("Link tracking", listed(tracking.domains) if tracking and is_on else "Off")
    )
    add = button("Add account", Press(verb="add_account", subject=brand.id), "primary")
    track = button("Link tracking", Press(verb="link_tracking", subject=brand.id))
    return Message(heading, [*blocks, {"type": "divider"}, rich(*lines), actions(add, track)])


def _described(account: Account, connection: Connection | None) -> list[Block]:
    how = [words("Posted by hand")]
    if connection:
        to = f" to {connection.name}" * (connection.name not in ("", account.name))
        how = [words(f"Published through {connection.service}{to}")]
    if account.poster:
        how += [words("  ·  Reminders go to "), person(account.poster)]
    if account.approver:
        how += [words("  ·  Approved only by "), person(account.approver)]
    lines = [line(*how)]
    if account.voice:
        lines.append(labelled("Voice", shortened(account.voice, 200)))
    if connection and connection.fault:
        lines.append(labelled("⚠️ Publishing would fail now", connection.fault))
    return lines


def new_account_form(press: Press, thread: str, free: Sequence[Connection], kept: int) -> Block:
    """`kept` is how many free connections this person may not give."""
    fields = [
        _name_field("", optional=bool(free)),
        choice_field("where", "Where it posts", _ways(free, list(NETWORKS))),
        note(
            "A connected account can be added only by someone who also approves for the workspace."
            if kept
            else "Your admin connects accounts in Copydesk's settings. Never paste a key in Slack."
        ),
        *_people_and_voice(None),
    ]
    return form(press, thread, "Add an account", "Add", fields)


def account_form(
    press: Press, thread: str, account: Account, connections: Sequence[Connection], approved: int
) -> Block:
    ways = _ways(connections, [account.network])
    present = account.connection or BY_HAND + account.network
    then = {"keep": "Keep it", "usual": "Use it unless another is named", "remove": "Remove it"}
    fields = [
        _name_field(account.name),
        choice_field("where", "Where it posts", {present: ways[present]} | ways),
        *_people_and_voice(account),
        choice_field("then", "This account", then),
    ]
    if approved:
        cost = f"{counted(approved, 'post')} will need approval again"
        fields.append(note(f"If you remove it or change where it posts, {cost}."))
    return form(press, thread, "Edit account", "Save", fields)


def tracking_form(press: Press, thread: str, tracking: Tracking | None) -> Block:
    pairs = "\n".join(map("=".join, tracking.parameters)) if tracking else ""
    sites = ", ".join(tracking.domains) if tracking else ""
    fields = [
        text_field("domains", "Your own sites", sites, hint="acme.com, acme.shop", optional=True),
        text_field("words", "Parameters, one a line", pairs or USUAL_PARAMETERS, optional=True),
        note(
            "I fill in {network}, {account}, {campaign} and {post}. Drafts change now, and "
            "approved posts stay as they are. With no site, tracking is off."
        ),
    ]
    return form(press, thread, "Link tracking", "Save", fields)


def post_account_form(press: Press, post: Post, accounts: Sequence[Account]) -> Block:
    others_first = sorted(accounts, key=lambda account: account.id == post.place)
    choices = {each.id: each.name + " (now)" * (each.id == post.place) for each in others_first}
    voids = "Changing it withdraws the approval." * bool(post.approved_by)
    fields = [
        choice_field("account", "Post it from", choices),
        note(f"The words stay as they are. {voids}".strip()),
    ]
    return form(press, post.thread, f"Account for post {post.number}", "Save", fields)


def _ways(connections: Sequence[Connection], networks: Sequence[str]) -> dict[str, str]:
    by_hand = {BY_HAND + network: f"{NETWORKS[network].name}, by hand" for network in networks}
    connected = {
        each.id: f"{NETWORKS[each.network].name}: {name_for(each)}, through {each.service}"
        for each in connections[: _MOST_OPTIONS - len(by_hand)]
    }
    return connected | by_hand


def _name_field(name: str, *, optional: bool = False) -> Block:
    return text_field("title", "Name", name, hint="Company page", optional=optional)


def _people_and_voice(account: Account | None) -> list[Block]:
    def someone(name: str, label: str, id: str) -> Block:
        element = {"type": "users_select"} | ({"initial_user": id} if id else {})
        return field(name, label, element, optional=True)

    poster, approver, voice = (
        (account.poster, account.approver, account.voice) if account else ("", "", "")
    )
    return [
        someone("poster", "Who gets its reminders", poster),
        someone("approver", "Who alone approves its posts", approver),
        text_field(
            "voice", "Its own voice", voice, hint="First person, no hashtags", optional=True
        ),
    ]
