"""What an upgrade and the doctor do for privacy."""

import json

import pytest

from bot.cli.doctor import examine
from bot.slack.manifest import REQUIRED_SCOPES
from copydesk.store.backend import Key, Write
from copydesk.store.migrations import migrated_records
from tests.team import open_team


def test_an_upgrade_marks_the_campaigns_that_guests_started():
    def record(table, **fields):
        return Write(Key(table, fields["id"]), json.dumps(fields), {})

    def turn(id, thread, by, standing):
        member = {"id": by, "standing": standing}
        return record("turn", id=id, thread=thread, at=id, by=member, kind="message", state="done")

    old = [
        record("campaign", id="C:1", asker="UGUEST"),
        turn("1", "C:1", "UGUEST", "guest"),
        turn("2", "C:1", "ULEAD", "approver"),
        record("campaign", id="C:2", asker="ULEAD"),
        turn("3", "C:2", "ULEAD", "approver"),
        turn("4", "C:2", "UGUEST", "guest"),
    ]
    new = migrated_records(old, 1)
    assert [write.key.id for write in new if write.key.table == "guest_thread"] == ["C:1"]


@pytest.mark.parametrize(
    ("settings", "said"),
    [
        ({}, "Off, so no brief reaches"),
        ({"TAVILY_API_KEY": "tvly-key"}, "go to Tavily"),
        ({"COPYDESK_SEARCH": "ddgs"}, "go to public engines"),
    ],
)
async def test_the_doctor_says_where_searches_go_and_how_to_add_scopes(
    tmp_path, monkeypatch, settings, said
):
    monkeypatch.chdir(tmp_path)
    async with open_team(tmp_path, scopes=REQUIRED_SCOPES) as team:
        for name, value in (team.environment() | {"COPYDESK_SEARCH": ""} | settings).items():
            monkeypatch.setenv(name, value)
        report, is_well = await examine()
    assert is_well, report
    assert said in report
    assert "lacks channels:read, groups:read and mpim:read" in report
    assert "reinstall" in report
