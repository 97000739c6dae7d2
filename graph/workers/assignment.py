from collections.abc import Callable, Sequence
from dataclasses import dataclass

from copydesk.plans import Plan
from copydesk.steps import Step
from graph.model.client import Call
from graph.prompts import Prompt
from graph.state import Services


@dataclass(frozen=True)
class Assignment:
    """One step of a plan, with the finished steps that it depends on."""

    services: Services
    plan: Plan
    step: Step
    inputs: Sequence[Step]
    on_text: Callable[[str], None]

    @property
    def findings(self) -> str:
        return " ".join(f for s in self.inputs if s.task.role == "analyzer" for f in s.findings)

    def call(self, prompt: Prompt, max_tokens: int) -> Call:
        return Call(self.plan.thread, prompt, max_tokens, on_text=self.on_text)
