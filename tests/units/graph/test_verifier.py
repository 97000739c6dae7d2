import pytest
from hypothesis import given
from hypothesis import strategies as st

from copydesk.checks import Copy, Rules, check
from copydesk.checks.claims import Source
from copydesk.checks.findings import Dossier, Evidence, with_findings
from copydesk.checks.verification import Verification, brought_up_to_date
from copydesk.networks import NETWORKS
from graph.verifier.listing import Passage, passages_for, sentences_of
from graph.verifier.replies import Accounts
from tests.verifying import part

FACT = "The flask costs $30, and keeps tea hot for 12 hours and cold for 24 hours."


def kit(*facts):
    return [Evidence(kind="kit", text=fact) for fact in facts]


def findings(post, *parts):
    reply = Accounts(sentences=[{"number": 1, "parts": parts}])
    return list(reply.findings(sentences_of(post), [Passage(*kit(FACT), FACT)]))


def marked(post, *parts):
    problems = check(Copy(post), Rules(NETWORKS["x"], [Source("facts", FACT)])).problems
    return [problem.text for problem in with_findings(problems, findings(post, *parts))]


@pytest.mark.parametrize(
    ("post", "by_the_rules", "is_lifted"),
    [
        ("Now with 200% more swagger", "200%", True),
        ("Sunday plan: start slowly", "Sunday", True),
        ("The day starts at 7am", "7am", True),
        ("Smiles at no extra charge", "at no extra charge", True),
        ("Sale ends tomorrow", "tomorrow", False),
        ("Yours for $25", "$25", False),
        ("Out on 3 May", "3 May", False),
        ("See https://flask.example/sale", "https://flask.example/sale", False),
    ],
)
def test_the_verifier_lifts_no_mark_on_a_price_date_or_link(post, by_the_rules, is_lifted):
    assert marked(post) == [by_the_rules], "silence lifts nothing"
    assert marked(post, part("no_claim", post)) == ([] if is_lifted else [by_the_rules])


def test_support_lifts_a_mark_on_a_duration_and_none_on_a_price():
    post = "Two fills: hot for 24 hours, for $45"
    assert marked(post) == ["24 hours", "$45"]
    assert marked(post, part("supported", post, "hot for 12 hours")) == ["$45"]


@pytest.mark.parametrize(
    ("post", "number"),
    [("Solo 500 pesos", "500"), ("Abrimos el 21 de noviembre", "21"), ("Nur CHF 3.50", "3.50")],
)
def test_a_number_that_may_be_a_price_or_a_date_needs_a_sources_figure(post, number):
    assert marked(post) == marked(post, part("no_claim", post)) == [number]
    assert marked(post, part("supported", post, "keeps tea hot")) == [number]


def test_a_sum_with_no_unit_can_be_lifted():
    post = "Dos termos por 60 en total"
    assert marked(post) == ["60"]
    assert marked(post, part("supported", post, "costs $30")) == []


def test_support_needs_a_real_quotation():
    assert marked("Made of gold", part("supported", "Made of gold", "is gold")) == ["Made of gold"]


def test_a_fault_whose_words_were_miscopied_marks_its_sentence():
    assert marked("Made of gold", part("unsupported", "golden")) == ["Made of gold"]


@pytest.mark.parametrize(
    ("new", "verdict"),
    [
        (FACT.replace("12", "14"), "supported"),
        (FACT.replace("$30", "$300"), "outdated"),
        (FACT.replace("The flask", "No flask"), "outdated"),
    ],
)
def test_a_finding_outlives_only_a_change_to_another_figure(new, verdict):
    before = Dossier(words="Solo $30", evidence=kit(FACT))
    done = Verification.done(before, findings("Solo $30", part("supported", "$30", "costs $30")))
    assert brought_up_to_date(done, before) == done
    after = brought_up_to_date(done, before.but(evidence=kit(new)))
    assert (after.state, after.findings[0].verdict) == ("pending", verdict)


@given(st.text(st.sampled_from('aA1 .!?…\n"”。字🙂')))
def test_every_letter_and_digit_is_in_one_sentence(text):
    sentences = sentences_of(text)
    assert all(text.startswith(sentence, start) for start, sentence in sentences)
    listed = "".join(sentence.text for sentence in sentences)
    assert [*filter(str.isalnum, listed)] == [*filter(str.isalnum, text)]


def test_each_sentence_gets_its_facts_from_a_kit_that_does_not_fit():
    mugs = [f"Mug {'x' * (n % 9)}{n} is glazed by hand." for n in range(2000, 3000)]
    wanted = ["Lids are cork.", "The flask holds 750 ml."]
    sentences = sentences_of("Mugs, glazed by hand. A plastic lid. Caben 750 mililitros.")
    chosen = [passage.text for passage in passages_for(sentences, kit(*mugs, *wanted), 2000)]
    assert set(wanted) <= set(chosen)
    assert sum(map(len, chosen)) <= 2000
