import pytest

from bot.settings import load_settings
from copydesk.errors import SetupError
from scheduler.publishers import routes
from tests.publishers.webhook import SECRET


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(**env):
        lines = "".join(f"{name}={value}\n" for name, value in env.items())
        (tmp_path / ".env").write_text(lines, "utf-8")
        return load_settings()

    monkeypatch.chdir(tmp_path)
    return load


def test_a_networks_own_publisher_wins_and_then_postiz(load):
    assert routes(load()) == {}
    settings = load(
        BLUESKY_HANDLE="@Acme.test",
        BLUESKY_APP_PASSWORD="secret",
        POSTIZ_API_KEY="secret",
        POSTIZ_NETWORKS="bluesky, Twitter=abc,",
        COPYDESK_WEBHOOK_URL="http://127.0.0.1/hook?key=secret",
        COPYDESK_WEBHOOK_SECRET=SECRET,
        COPYDESK_WEBHOOK_NETWORKS="bluesky,x,weibo",
    )
    assert routes(settings) == {"bluesky": "Bluesky", "x": "Postiz", "weibo": "Webhook"}
    assert (settings.bluesky_handle, settings.postiz_networks["x"]) == ("acme.test", "abc")
    assert "=secret" not in repr(settings)


def test_half_an_account_is_named_at_start(load):
    settings = load(COPYDESK_MODEL="local", MASTODON_TOKEN="secret", POSTIZ_NETWORKS="x")
    assert routes(settings) == {}
    with pytest.raises(SetupError, match=r"^MASTODON_URL is not set.*\nPOSTIZ_API_KEY is not set"):
        settings.require(slack=False)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BLUESKY_HANDLE", "acme"),
        ("BLUESKY_URL", "http://me:secret@127.0.0.1"),
        ("MASTODON_URL", "mastodon.test"),
        ("MASTODON_URL", "https://mastodon.test/@acme"),
        ("MASTODON_TOKEN", "Bearer secret"),
        ("POSTIZ_URL", "http://127.0.0.1:port"),
        ("POSTIZ_NETWORKS", "x,weibo"),
        ("POSTIZ_NETWORKS", "x=a,x=b"),
        ("COPYDESK_WEBHOOK_URL", "hooks/secret"),
        ("COPYDESK_WEBHOOK_SECRET", "whsec_secret"),
        ("COPYDESK_WEBHOOK_NETWORKS", "xiaohongshu"),
        ("COPYDESK_PUBLISH_TIMEOUT", "0"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_repeated(load, name, value):
    with pytest.raises(SetupError, match=f"^{name}: ") as error:
        load(**{name: value})
    assert "secret" not in str(error.value)
