import pytest

from bot.cli.doctor import examine
from bot.settings import load_settings
from copydesk.errors import SetupError
from copydesk.telemetry.redaction import Redactor
from scheduler.publishers import connect
from tests.publishers.webhook import SECRET


@pytest.fixture
def load(tmp_path, monkeypatch):
    def load(**env):
        lines = "".join(f"{name}={value}\n" for name, value in env.items())
        (tmp_path / ".env").write_text(lines, "utf-8")
        return load_settings()

    monkeypatch.chdir(tmp_path)
    return load


def routes(settings):
    return {network: publisher.name for network, publisher in connect(settings, None).items()}


def test_a_further_set_of_keys_stands_alone_and_stays_secret(load, monkeypatch):
    monkeypatch.setenv("COPYDESK_KEYS__BIG_CLIENT__POSTIZ_NETWORKS", "x,linkedin=7")
    settings = load(
        COPYDESK_MODEL="local",
        BLUESKY_HANDLE="acme.test",
        BLUESKY_APP_PASSWORD="secret",
        COPYDESK_KEYS__MAYA__BLUESKY_HANDLE="maya.test",
        COPYDESK_KEYS__BIG_CLIENT__POSTIZ_API_KEY="1234567890",
    )
    assert routes(settings.key_sets["big_client"]) == {"x": "Postiz", "linkedin": "Postiz"}
    assert Redactor(settings).text("key 1234567890") == "key [redacted]"
    assert list(settings.in_the_sandbox().key_sets) == [""]
    with pytest.raises(SetupError, match=r"^COPYDESK_KEYS__MAYA__BLUESKY_APP_PASSWORD is not set"):
        settings.require(slack=False)


async def test_the_doctor_names_a_malformed_further_key_and_does_not_repeat_it(load, monkeypatch):
    monkeypatch.setenv("COPYDESK_KEYS__MAYA__X_ACCESS_TOKEN", "two secret-words")
    monkeypatch.setenv("COPYDESK_MODEL", "stand-in")
    monkeypatch.setenv("COPYDESK_DATA_DIR", "data")
    report, is_well = await examine()
    assert "COPYDESK_KEYS__MAYA__X_ACCESS_TOKEN: should be the key alone" in report
    assert (is_well, "secret-words" in report) == (False, False)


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
        ("X_ACCESS_TOKEN", "a secret"),
        ("COPYDESK_KEYS__MAYA__X_ACCESS_TOKEN", "a secret"),
        ("COPYDESK_KEYS__MAYA__X_TOKEN", "secret"),
        ("COPYDESK_KEYS__MAYA", "secret"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_repeated(load, name, value):
    with pytest.raises(SetupError, match=f"^{name}: ") as error:
        load(**{name: value})
    assert "secret" not in str(error.value)
