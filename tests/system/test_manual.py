"""The manual against the product: its links, its reference pages and its tutorial."""

import re

from bot.cli import app
from bot.settings import Settings
from bot.web.api import ROUTES
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def page(name):
    return (ROOT / name).read_text("utf-8")


def anchors(file):
    headings = re.findall(r"^#+ (.*)", page(file), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    broken = []
    for file in PAGES:
        prose = re.sub(r"```.*?```|`[^`]*`", "", page(file), flags=re.S)
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
            target = file.parent / path if path else file
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{file.name}: {path}#{anchor}")
    assert broken == []
    assert [file.name for file in PAGES[1:] if f"(docs/{file.name})" not in page("README.md")] == []


def test_the_example_file_loads_and_every_setting_is_documented():
    assert Settings(_env_file=ROOT / ".env.example") == Settings(_env_file=None)
    names = {name.upper() for name in Settings.model_fields}
    assert names - set(re.findall(r"`(\w+)`", page("docs/settings.md"))) == set()
    assert names - set(re.findall(r"(\w+?)(?:=|__)", page(".env.example"))) == set()


def test_every_command_option_and_api_route_is_documented():
    commands = page("docs/settings.md").partition("## Commands")[2]
    for name, command in app.commands.items():
        if not command.hidden:
            usage = re.search(rf"`copydesk {name}\b[^`]*`", commands)
            for option in command.params:
                spellings = [*option.opts, *option.secondary_opts]
                assert any(each.lower() in usage[0].lower() for each in spellings), (name, option)
    documented = set(re.findall(r"^\| `(GET|POST) (\S+)`", page("docs/api.md"), re.M))
    assert documented == {(route.method, route.path.replace("{id}", "ID")) for route in ROUTES}


async def test_the_tutorial_goes_as_it_says(team):
    typed = re.findall(r"\n\n```\n(?:@Copydesk )?(.*)\n```", page("docs/tutorial.md"))
    teach, brief, change, rewrite, mistake, move, pause = typed
    await (await team.mention(teach)).card("Banned words: 1")
    thread = await team.mention(brief)
    await thread.plan("4 posts")
    await thread.say(change)
    await (await thread.plan("Posts: 4 → 3")).click("Approve plan")
    calendar = await thread.card("*Calendar", "Approve all")
    await thread.say(rewrite)
    await thread.card("I rewrote post 2", "Undo")
    await thread.card("*Post 2", "Versions")

    await (await thread.card("*Post 1")).fill("Edit", copy0=mistake)
    first = await thread.card("*Post 1", "Approve anyway")
    assert first.marked == ["48 hours"]
    await calendar.shows("1 draft left out of Approve all")
    await first.fill("Edit", copy0=mistake.replace("48", "24"))
    await team.quiet()
    await (await thread.card("*Calendar")).click("Approve all")
    first = await first.shows("Approved by")
    await thread.say(move)
    await (await thread.card("Move 1 post", "Apply")).click("Apply")
    assert "Approved by" in (await (await thread.card("*Post 3")).shows("Fri ")).text

    await first.click("Post now")
    await (await thread.card("time to post on X", "Posted")).click("Posted")
    await first.shows("Posted by")
    await thread.say(pause)
    await (await thread.card("paused everything", "Resume")).click("Resume")
    await thread.card("resumed by")
