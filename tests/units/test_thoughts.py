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
