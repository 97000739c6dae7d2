import json

import pytest

from graph.model.failures import UnusableReply
from graph.model.prose import plain_words, readable
from graph.workers.finishing import Shot

THOUGHT = 'They want a post. Maybe {"text": "Hot!", "shot": "No"} or ```this```?'
WAYS = [
    "{}</think>\n\n{}",
    "{}</THINKING>{}",
    "Hm.</think>{}</think>{}",
    "<think>Hm.</think>{}</think>{}",
    "<reasoning>{}</reasoning><answer>{}</answer>",
    "{}</seed:think>{}",
    "[THINK]{}[/THINK]{}",
    "{}◁/think▷{}",
    "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}",
    "analysis{}assistantfinal{}",
]


@pytest.mark.parametrize("way", WAYS)
def test_reasoning_is_never_part_of_the_answer(way):
    assert plain_words(way.format(THOUGHT, "Cold all day.")) == "Cold all day."
    assert readable(way.format(THOUGHT, "Cold al")) == "Cold al"
    assert Shot.read(way.format(THOUGHT, '{"shot": "A mug", "alt_text": "Blue"}')).shot == "A mug"
    with pytest.raises(UnusableReply):
        plain_words(way.format(THOUGHT, ""))


def test_reasoning_inside_a_field_is_taken_out_of_that_field():
    assert plain_words(json.dumps({"text": "Hm.</think>Cold all day."})) == "Cold all day."
    shot = Shot.read(json.dumps({"shot": "Hm.</think>A mug", "alt_text": "Blue"}))
    assert (shot.shot, shot.alt_text) == ("A mug", "Blue")


@pytest.mark.parametrize(
    "post",
    [
        "Wrap examples in <reasoning> tags. Cold all day.",
        "Tip: <think> helps. So does `<scratchpad>`.",
        "Try it. <thinking> tags help.",
        "Put <reasoning>your steps</reasoning> before <answer> tags.",
        "Start with <think> and end with </think>, every time.",
        "Never forget the </think> tag.",
        "用<think>标签写提示词",
    ],
)
def test_a_post_that_mentions_a_tag_is_kept_whole(post):
    for way in ("{1}", *WAYS):
        assert plain_words(way.format(THOUGHT, post)) == post
    assert plain_words(json.dumps({"text": post})) == post


@pytest.mark.parametrize(
    "reply",
    [
        "They want a post </think> Cold all day.",
        'Say "cold"</think>"Cold all day."',
        "想一想</think>Cold all day.",
        "<think>They mention <reasoning> tags, and </think> too.</think>Cold all day.",
        "Cold all day.<think>Is that good",
        "Cold all day.\n<think> is that good",
        "Cold all day. <think>Is that good?</think>",
    ],
)
def test_reasoning_is_not_taken_for_a_mention(reply):
    assert plain_words(reply) == "Cold all day."
