import pytest
import yaml

from copydesk.checks import Copy, Rules, check
from copydesk.networks import NETWORKS
from copydesk.text.lengths import links

LINK = "https://example.com/" + "a" * 60
FAMILY = "👨‍👩‍👧‍👦"


def test_x_counts_as_its_own_conformance_cases_do(samples):
    tests = yaml.safe_load((samples / "twitter-text" / "validate.yml").read_text("utf-8"))["tests"]
    cases = (
        tests["WeightedTweetsWithDiscountedEmojiCounterTest"]
        + tests["UnicodeDirectionalMarkerCounterTest"]
    )
    assert len(cases) == 24
    counted = [NETWORKS["x"].length(case["text"]) for case in cases]
    assert counted == [case["expected"]["weightedLength"] for case in cases]


@pytest.mark.parametrize(
    ("network", "text", "length"),
    [
        ("x", f"See {LINK}.", 28),
        ("x", "example.com", 23),
        ("x", "请看example.com了解", 31),
        ("x", f"{FAMILY}🫶🏽…", 6),
        ("bluesky", f"{FAMILY} {LINK}", 82),
        ("mastodon", f"@ann@social.example {LINK} example.com", 40),
        ("threads", "Hi 🚀", 7),
        ("linkedin", "Hi 🚀", 5),
        ("weibo", "你好abc", 4),
    ],
)
def test_each_network_counts_by_its_own_rule(network, text, length):
    assert NETWORKS[network].length(text) == length


@pytest.mark.parametrize(
    ("network", "text", "kinds"),
    [
        ("x", "a" * 280, []),
        ("x", "a" * 281, ["length"]),
        ("x", "字" * 141, ["length"]),
        ("x", " \n", ["empty"]),
        ("bluesky", FAMILY * 121, ["length"]),
        ("instagram", "#a #b #c #d #e we are #1", []),
        ("instagram", "#a #b #c #d #e #f", ["hashtags"]),
        ("threads", " ".join(f"a{n}.com" for n in range(6)), ["links"]),
    ],
)
def test_a_post_past_a_limit_has_a_problem(network, text, kinds):
    assert [
        problem.kind for problem in check(Copy(text), Rules(NETWORKS[network])).problems
    ] == kinds


@pytest.mark.parametrize("lead", ["👉", "➡️", "1️⃣", "👉🏽", "→", "详情", "详情：", "“", "한", "~"])
@pytest.mark.parametrize("tail", ["", "👈", "。", "”", "了解"])
def test_a_link_is_found_whatever_touches_it(lead, tail):
    link = "https://a.com/x"
    assert links(lead + link + tail) == [(len(lead), len(lead + link))]
