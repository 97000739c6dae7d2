"""Checks a post's claims against its sources, with a model.

Code lists the sentences, the model quotes a source for each claim, and code confirms the
quotations.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from copydesk.checks.findings import Dossier, Finding
from copydesk.settings import CoreSettings
from copydesk.store.opening import open_store
from graph.model.client import Call, Model
from graph.model.failures import UnusableReply
from graph.prompts import prompt
from graph.verifier.listing import (
    Sentence,
    as_string,
    numbered_passages,
    passages_for,
    sentences_of,
)
from graph.verifier.replies import Accounts

# Models skip items of a longer list.
_SENTENCES_AT_ONCE = 25
_CONTEXT_CHARACTERS = 1500


class Verifier:
    def __init__(
        self, model: Model, settings: CoreSettings, on_spent: Callable[[int], None] | None = None
    ) -> None:
        self._model = model
        # Every version pays for its sources, so they get about a fifth of what a prompt may hold.
        self._characters = settings.copydesk_prompt_tokens * 3 // 4
        self._on_spent = on_spent

    async def verify(self, dossier: Dossier, thread: str = "") -> list[Finding]:
        """Raises `ModelFailure` unless every sentence was accounted for."""
        sentences, findings = sentences_of(dossier.words), []
        for first in range(0, len(sentences), _SENTENCES_AT_ONCE):
            some = sentences[first : first + _SENTENCES_AT_ONCE]
            findings += await self._account_for(some, dossier, thread)
        return findings

    async def _account_for(
        self, sentences: Sequence[Sentence], dossier: Dossier, thread: str
    ) -> list[Finding]:
        passages = await asyncio.to_thread(
            passages_for, sentences, dossier.evidence, self._characters
        )
        before = dossier.words[: sentences[0].start].strip()[-_CONTEXT_CHARACTERS:]
        asked = prompt(
            "verifier",
            briefed_on=dossier.briefed_on and f"{dossier.briefed_on:%A %Y-%m-%d}",
            sources=numbered_passages(passages),
            outdated=", ".join(_outdated(old, new) for old, new in dossier.corrections),
            before=any(map(str.isalnum, before)) and as_string(before),
            sentences="\n".join(f"{n}. {as_string(s.text)}" for n, s in enumerate(sentences, 1)),
        )
        was_warned = False

        def check(reply: Accounts) -> None:
            nonlocal was_warned
            if left_out := reply.left_out(sentences):
                raise UnusableReply(f"left out sentence {left_out[0]}")
            # The second time, the claim is marked instead, so that the other findings are kept.
            if not was_warned and (misquoted := reply.misquoted(passages)):
                was_warned = True
                raise UnusableReply(f"had no exact quotation for sentence {misquoted[0]}")

        room = 500 + sum(200 + 4 * len(sentence.text) for sentence in sentences)
        call = Call(
            thread, asked, min(room, 12_000), on_spent=self._on_spent, stops_at_budget=False
        )
        return list((await self._model.ask(call, Accounts, check)).findings(sentences, passages))


def _outdated(old: str, new: str) -> str:
    return as_string(old) + (f" (now: {as_string(new)})" if new else "")


@asynccontextmanager
async def verifier_alone(settings: CoreSettings) -> AsyncIterator[Verifier]:
    """For a command, which has no campaign to charge and must leave the real store alone."""
    with TemporaryDirectory() as folder:
        apart = settings.model_copy(update={"copydesk_data_dir": Path(folder), "redis_url": None})
        async with open_store(apart) as store, Model(settings, store, has_a_budget=False) as model:
            yield Verifier(model, settings, on_spent=lambda _: None)
