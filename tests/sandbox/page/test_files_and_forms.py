"""Files and modals in the page."""

import pytest
from playwright.async_api import expect

from sandbox.model.images import stripes
from sandbox.slack import CHANNEL, LEAD, WRITER
from tests.browser import open_page
from tests.sandbox.page.helpers import button, card, form, named, plain

pytestmark = pytest.mark.slow


async def test_files_are_picked_or_dropped_and_then_shown(slack, client):
    png = stripes("bottle", 300, 200)
    async with open_page(slack.url) as page:
        channel = named(page, "region", "Conversation")
        async with page.expect_file_chooser() as choosing:
            await named(channel, "button", "Attach").click()
        picked = [{"name": n, "mimeType": "image/png", "buffer": png} for n in ("a.png", "b.png")]
        await (await choosing.value).set_files(picked)
        dragged = await page.evaluate_handle(
            """() => {
              const dragged = new DataTransfer();
              dragged.items.add(new File(["$49"], "prices.xlsx"));
              return dragged;
            }"""
        )
        await channel.dispatch_event("drop", {"dataTransfer": dragged})
        await named(channel, "button", "Remove b.png").click()
        await channel.get_by_role("textbox").fill("Ours 👍🏽 ❤️")
        await named(channel, "button", "Send").click()

        await expect(named(channel, "img", "a.png")).to_have_js_property("naturalWidth", 300)
        await expect(channel.get_by_role("link", name="prices.xlsx")).to_be_visible()
        await expect(channel.get_by_role("article")).to_contain_text("Ours 👍🏽 ❤️")
        (sent,) = slack.messages(CHANNEL)
        assert [slack.file_content(file["id"]) for file in sent["files"]] == [png, b"$49"]

        image = {"type": "image", "slack_file": {"id": sent["files"][0]["id"]}, "alt_text": "Bars"}
        words = [
            {"type": "text", "text": "A "},
            {"type": "text", "text": "revolutionary", "style": {"bold": True, "code": True}},
            *(
                {"type": "text", "text": f" {s}", "style": {s: True}}
                for s in ("bold", "code", "strike")
            ),
        ]
        boxes = [
            {"type": f"rich_text_{box}", "elements": words} for box in ("quote", "preformatted")
        ]
        blocks = [{"type": "rich_text", "elements": boxes}, image]
        await client.chat_postMessage(
            channel=CHANNEL, thread_ts=sent["ts"], text="A", blocks=blocks
        )
        await expect(named(page, "img", "Bars")).to_have_js_property("naturalWidth", 300)
        for box in ("blockquote", "pre"):
            await expect(page.locator(f"{box} strong code")).to_have_css("font-weight", "700")


async def test_a_modal_takes_files_choices_and_clicks(used, slack, client):
    warm, dry = ({"text": plain(tone), "value": tone} for tone in ("Warm", "Dry"))
    inputs = {
        "Tone": {"type": "static_select", "options": [warm, dry], "initial_option": dry},
        "Notes": {"type": "file_input", "filetypes": ["txt"]},
        "Owner": {"type": "users_select", "initial_user": LEAD},
        "Team": {"type": "multi_users_select", "initial_users": [LEAD]},
        "Link": {"type": "url_text_input"},
    }
    menu = {"type": "overflow", "action_id": "menu", "options": [warm]}
    blocks = [
        {"type": "section", "text": plain("It costs $49."), "accessory": button("Forget")},
        {"type": "section", "text": plain("It is blue."), "accessory": menu},
        *(
            {
                "type": "input",
                "block_id": name,
                "label": plain(name),
                "element": element | {"action_id": "value"},
            }
            for name, element in inputs.items()
        ),
    ]
    posted = await client.chat_postMessage(channel=CHANNEL, text="A", blocks=card("Cold."))
    await slack.click(LEAD, posted["message"], "Edit")
    opened = await slack.until(lambda: slack.modal(LEAD))
    view = form("") | {"callback_id": "brand", "blocks": blocks}
    await client.views_update(view_id=opened["id"], view=view)
    async with open_page(slack.url) as page:
        dialog = page.get_by_role("dialog")
        await expect(dialog.get_by_label("Tone")).to_have_value("Dry")
        await dialog.get_by_label("Tone").select_option("Warm")
        await expect(dialog.get_by_label("Owner")).to_have_value(LEAD)
        await dialog.get_by_label("Owner").select_option(label="Writer")
        await expect(dialog.get_by_label("Team")).to_have_values([LEAD])
        await dialog.get_by_label("Team").select_option(label=["Lead", "Writer"])
        await dialog.get_by_label("Link").fill("https://example.com/1")
        await named(dialog, "button", "Forget").click()
        assert await used.get() == (LEAD, "Forget")
        await named(dialog, "button", "More actions").click()
        await named(dialog, "menuitem", "Warm").click()
        assert await used.get() == (LEAD, "Warm")

        # Dismissing the file chooser raises `cancel`, as Escape on the dialog does.
        await dialog.get_by_label("Notes").dispatch_event("cancel")
        await named(dialog, "button", "Save").click()
        await expect(dialog.get_by_text("Please complete this required field.")).to_be_visible()
        notes = {"name": "notes.txt", "mimeType": "text/plain", "buffer": b"$49"}
        await dialog.get_by_label("Notes").set_input_files(notes)
        await named(dialog, "button", "Save").click()
        values = await used.get()
    assert values["Tone"]["value"]["selected_option"] == warm
    assert values["Owner"]["value"]["selected_user"] == WRITER
    assert values["Team"]["value"]["selected_users"] == [LEAD, WRITER]
    assert values["Link"]["value"]["value"] == "https://example.com/1"
    assert slack.file_content(values["Notes"]["value"]["files"][0]["id"]) == b"$49"
