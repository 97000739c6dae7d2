import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.accounts.tracking import Tracking, as_written, tracked
from copydesk.errors import Refused
from copydesk.text.lengths import links

TRACKING = Tracking.typed("workspace", "www.Acme.com, bücher.de", "?src={network}&c={campaign}")
ON_X = {"network": "x", "account": "", "campaign": "Spring & Co. 2027!", "post": "1"}
ADDED = "src=x&c=spring-co-2027"


class Memory(dict):
    async def find(self, _, id):
        return self.get(id)

    def put(self, record):
        self[record.id] = record


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("(https://acme.com/a).", f"(https://acme.com/a?{ADDED})."),
        ("见acme.com。", f"见acme.com/?{ADDED}。"),
        ("https://shop.ACME.com/a?id=1%202#top", f"https://shop.ACME.com/a?id=1%202&{ADDED}#top"),
        ("acme.com/a?SRC=mine", "acme.com/a?SRC=mine&c=spring-co-2027"),
        ("https://bücher.de/neu", f"https://bücher.de/neu?{ADDED}"),
        ("Acme.com is hiring: jobs@acme.com", None),
        ("https://notacme.com https://acme.com.example.org https://a.org/?to=acme.com", None),
    ],
)
async def test_only_the_brands_own_links_are_tracked(before, after):
    assert await tracked(Memory(), TRACKING, before, ON_X) == (after or before)


PIECES = ["https://", "acme.com", "/a", "?", "q=1", "&", "#", ".", " ", ")", "(", "/", "好", ":80"]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join), st.text(max_size=8))
async def test_a_copied_link_is_tracked_afresh_and_can_be_taken_back(text, campaign):
    memory, values = Memory(), ON_X | {"campaign": campaign}
    elsewhere = await tracked(memory, TRACKING, text, ON_X | {"network": "linkedin"})
    here = await tracked(memory, TRACKING, elsewhere, values)
    assert here == await tracked(memory, TRACKING, text, values)
    assert await as_written(memory, "workspace", here) == text
    assert len(links(here)) == len(links(text))


@pytest.mark.parametrize(
    ("sites", "parameters", "words"),
    [
        ("acme", "a=b", "is not a site"),
        ("acme.com", "", "at least one"),
        ("acme.com", "utm_source", "is not written like"),
        ("acme.com", "a={network.__class__}", "I cannot fill in"),
    ],
)
def test_a_mistake_is_named(sites, parameters, words):
    with pytest.raises(Refused, match=words):
        Tracking.typed("workspace", sites, parameters)
