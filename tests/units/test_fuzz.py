"""Our parsers read anything, or refuse it in the way that they document."""

import asyncio
import io
import json
import re
import zipfile
from contextlib import suppress
from datetime import date, datetime, time
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import docx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.inbox.exact_commands import exact_command
from bot.slack import text as slack_text
from bot.slack.buttons import Press
from copydesk.checks import Copy, Rules, check
from copydesk.documents import read_document
from copydesk.errors import Refused, SetupError
from copydesk.kit.corrections import outdated_by
from copydesk.kit.entries import require_sound, with_limits
from copydesk.kit.sheets import read_sheet
from copydesk.networks import NETWORKS
from copydesk.store.backup import read_backup
from copydesk.text.passages import Passage
from copydesk.text.wording import well_formed
from graph.manager.planning import Proposal
from graph.model.failures import UnusableReply
from graph.model.prose import plain_words, readable
from graph.reader.kinds import Reply
from graph.tools.arguments import arguments_for
from graph.workers.analyzer import Analysis
from graph.workers.planner import Rule
from graph.workers.reviewer import Review
from scheduler.files.parsing import (
    AmbiguousDates,
    looks_like_calendar,
    open_calendar,
    read_calendar,
)
from scheduler.publishers.bluesky_facets import facets
from tests.conftest import ROOT
from tests.team import START
from tests.units.copydesk.test_documents import pdf
from tests.units.scheduler.test_importing import HEADER, saved, workbook

ODD = [
    *"İıſKßﬁ²½①٣３〇\u00a0\u200b\u200d\u202e\u2028\u0301\ufe0f\ufeff\x1c\x85\r\n\t👩🏽",
    *"\"'“”`*_#@<>|&:;,.!?()[]{}\\/-+$%，。：",
    *["0", "00", "1", "13", "31", "99", "9999", "9" * 20, "9" * 4400, "1e999", "```"],
]
# Case-blind patterns take these for plain letters and digits, which `lower` does not.
LOOKALIKES = [str.maketrans(*pair) for pair in [("iI", "ıİ"), ("s", "ſ"), ("0123", "０١２٣")]]


def stored(*results):
    """Half of a surrogate pair could be neither stored nor sent."""
    json.dumps(results, default=str, ensure_ascii=False).encode()


def command(text):
    exact_command(text)
    for passage in (Passage(begins=text[:12]), Passage(begins=text[3:9], ends=text[-9:])):
        assert (passage.cut([text]) or "") in text


def kit(text):
    entries = read_sheet(text)
    for entry in entries[:5]:
        require_sound(entry)
        with_limits(NETWORKS["x"], [entry])
        list(outdated_by(entry, text))


def from_slack(text):
    slack_text.mentioned_users(text)
    stored(slack_text.as_typed(text, "UBOT", {"U1": "Ann"}))


def checks(text):
    assert all(network.length(text) >= 0 for network in NETWORKS.values())
    network = list(NETWORKS.values())[len(text) % len(NETWORKS)]
    copy = Copy(text, text[:9], is_thread=True)
    for problem in check(copy, Rules(network, banned=text.split()[:2])).problems:
        assert copy.whole[problem.start : problem.end] == problem.text


def reply(text):
    stored(readable(text), *arguments_for({"query": {"type": "string"}}, text).values())
    with suppress(UnusableReply):
        stored(plain_words(text))
    for contract in (Reply, Proposal, Analysis, Rule, Review):
        with suppress(UnusableReply):
            contract.read(text).model_dump_json()


def bluesky(text):
    async def did_of(handle):
        return "did:plc:1"

    end = 0
    for facet in asyncio.run(facets(text, did_of)):
        assert end <= facet["index"]["byteStart"]
        end = facet["index"]["byteEnd"]
        assert text.encode()[facet["index"]["byteStart"] : end].decode()


def document(data):
    for name in ("a.txt", "a.md", "a.csv"):
        stored(read_document(name, data))
        if data.startswith((b"PK", b"%PDF")):
            break


def sheet(data):
    looks_like_calendar(data, "a.csv")
    with suppress(AmbiguousDates):
        read = read_calendar(
            open_calendar(data, "a.csv"), zone="Asia/Tokyo", date_order=None, today=START.date()
        )
        read.model_dump_json()


def backup(data):
    # A backup from a newer Copydesk is a matter of set-up.
    with TemporaryDirectory() as folder, suppress(SetupError):
        (path := Path(folder, "backup.zip")).write_bytes(data)
        read_backup(path)


def document_text(text):
    document(text.encode())


def sheet_text(text):
    sheet(f"Network,Text,Date,Time,Zone\nx,Hi,{text}".encode())


# Each reader, the source that holds its vocabulary, and valid texts to start from.
TEXT_READERS = {
    command: ("bot/inbox/exact_commands.py", [
        "<@UBOT> pause everything , now", "export ics", 'post this on X : " Hi there "',
    ]),
    kit: ("copydesk/kit/s*.py", [
        "remember : our bottle costs $49 . Our bottle now costs $59", "Instagram hashtag limit: 30",
        'never say " cheap " or easy', "Spec sheet \n Price: 9 \n Voice: \n warm", "X limit: 900",
        "add a legal reviewer who checks claims", "Examples: \n - one \n - two . Write 3 posts",
    ]),
    from_slack: ("bot/slack/text.py", [
        "<@UBOT> hi <@U1> <#C1|a> <https://a.example|a> &amp; :+1: :skin-tone-2: :flag-de:",
    ]),
    checks: ("copydesk/checks/style.py", [
        "**Hi** [name] #tag @a@b.example https://a.example/x_(y) a.com \n --- \n # Next",
    ]),
    reply: ("graph/model/prose.py", [
        '<think> a </think> ```json { "text" : "Hi" , "query" : [ "a \\ud83d" ] } ```',
        '{ "tasks" : [ { "id" : 1 , "depends_on" : [ 2 ] } ] , "posts" : [ "x" ] }',
        '{ "requests" : [ { "kind" : "write" , "count" : 3 , "when" : { "times" : [ "09:00" ] } }',
        'Here is the post : " Hello there " #tag',
    ]),
    bluesky: ("scheduler/publishers/bluesky_facets.py", [
        "你好 @ann.bsky.social #tag https://a.example/é a.com 👩",
    ]),
    document_text: ("copydesk/documents/markdown.py", [
        "# Bottle \n\n | a | b | \n |---|---| \n | 1 | 2 | \n - **x** [a](b) <br> &#49;",
        'Name,Price \n "A, b" , 9 \n c , 1',
    ]),
    sheet_text: ("scheduler/files/parsing/[dtz]*.py", [
        "2027-04-02 , 10:00 , Europe/Berlin", "Friday 2 April 2027 , 5 pm , UTC+2",
        "4/13/27 9:30 AM EST", "2027年4月2日 , 下午 3 点", "46480.5 , 0.25",
    ]),
}  # fmt: skip


@cache
def vocabulary(sources):
    quoted = re.findall(r'"(.+)"', "".join(path.read_text() for path in ROOT.glob(sources)))
    return sorted(set(re.findall(r"[^\W\d_]+", re.sub(r"\\\w", " ", " ".join(quoted)))))


def mutated_text(reader, random):
    sources, samples = TEXT_READERS[reader]
    words = random.choice(samples).split(" ")
    pools = [ODD, vocabulary(sources), " ".join(samples).split(" "), [""]]
    for _ in range(random.choice([1, 1, 2, 3, 6, 12])):
        at, new = random.randrange(len(words)), random.choice(random.choice(pools))
        old = words[at]
        words[at] = random.choice([
            new, old + new, new + old, f"{old} {new}", new.join(re.split(r"\d+", old, maxsplit=1)),
            old.translate(random.choice(LOOKALIKES)), old.upper(),
        ])  # fmt: skip
    return well_formed(random.choice([" ", " ", " ", ""]).join(words))


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, 1)
    return file.getvalue()


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


RECORD = b'[["notice", "n"], "{}", {"all": 1.5}]'
BACKUP = {"copydesk.json": b'{"format": 1}', "records.jsonl": RECORD, f"files/{'a' * 64}.png": b"x"}


@cache
def valid_files(reader):
    if reader is backup:
        return [zipped(BACKUP)]
    if reader is sheet:
        rows = [date(2027, 4, 2), time(9), "x", "Hi"], [datetime(2027, 4, 3), 0.5, "x", 1]  # noqa: DTZ001
        return [saved(workbook(HEADER, *rows)), "Text\tNetwork\n你好\tx".encode("utf-16")]
    word = docx.Document()
    word.add_heading("Bottle")
    word.add_table(2, 2).cell(0, 0).merge(word.tables[0].cell(0, 1)).text = "Price"
    word.save(file := io.BytesIO())
    # Its bulky styles would take most of the time.
    parts = {
        name: re.sub(rb"(?s)(<w:styles[^>]*>).*", rb"\1</w:styles>", xml)
        for name, xml in unzipped(file.getvalue()).items()
    }
    page = pdf([(20, 700, "Bottle"), (10, 650, "It costs $49.")])
    return [zipped(parts), page, "价格：49元".encode("gbk")]


def mutated_bytes(data, random):
    for _ in range(random.choice([1, 1, 2, 5])):
        if random.random() < 0.5 and (values := list(re.finditer(rb'\d+|(?<=")\w+(?=")', data))):
            start, end = random.choice(values).span()
            data = data[:start] + random.choice(ODD).encode() + data[end:]
        else:
            at, new = random.randint(0, len(data)), random.randbytes(random.choice([1, 1, 4]))
            data = data[:at] + new + data[at + random.choice([len(new), len(new), 0, 40]) :]
    return data


def mutated_file(reader, random):
    data = random.choice(valid_files(reader))
    if not data.startswith(b"PK") or random.random() < 0.4:
        return mutated_bytes(data, random)
    members = unzipped(data)
    main = [name for name in members if name.endswith(("document.xml", "sheet1.xml"))]
    name = random.choice([*members, *main * 10])
    return zipped(members | {name: mutated_bytes(members[name], random)})


FILE_READERS = [document, sheet, backup]
RANDOMS = st.randoms(use_true_random=True)
briefly = settings(max_examples=10, suppress_health_check=list(HealthCheck))


def survives(reader, given):
    try:
        reader(given)
    except Refused:
        pass
    except Exception as error:
        error.add_note(f"{reader.__name__}({given!r:.2000})")
        raise


@pytest.mark.parametrize("reader", TEXT_READERS)
@briefly
@given(random=RANDOMS)
def test_any_text_is_read_or_refused(reader, random):
    for _ in range(20):
        survives(reader, mutated_text(reader, random))


@pytest.mark.parametrize("reader", FILE_READERS)
@briefly
@given(random=RANDOMS)
def test_any_file_is_read_or_refused(reader, random):
    for _ in range(6):
        survives(reader, mutated_file(reader, random))


def test_a_lookalike_that_a_pattern_accepts_is_understood():
    kit("Inſtagram hashtag limit: 30")


@pytest.mark.parametrize(("offset", "value"), [(8, 1), (8, 32), (10, 12), (10, 99)])
def test_a_backup_that_claims_a_password_or_another_compression_is_refused(offset, value):
    data = bytearray(zipped(BACKUP))
    backup(data)
    data[data.index(b"PK\x01\x02") + offset] = value
    with pytest.raises(Refused, match="damaged"):
        backup(data)


@given(
    st.sampled_from(["approve", "approve_all"]),
    st.text("CD019.:/-abc"),
    st.dictionaries(st.integers(1, 10_000), st.integers(1), min_size=1),
)
def test_a_button_carries_what_it_was_given(verb, subject, versions):
    seen = ",".join(f"{number}.{version}" for number, version in versions.items())
    press = Press.unpack(Press(verb=verb, subject=subject, seen=seen).pack())
    assert (press.verb, press.subject, press.versions) == (verb, subject, versions)
