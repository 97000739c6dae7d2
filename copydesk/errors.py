"""The exceptions whose messages are meant for people."""

CHANGED_SINCE = "Things changed after this preview, so I did nothing. Ask me again."


class Refused(Exception):
    """A request that changes nothing. The message tells the person why, and what to do."""


class SetupError(Exception):
    """Copydesk cannot start. The message names the setting to fix."""


class Question(Refused):
    """A request that the person's answer can complete."""

    def __init__(self, question: str, *choices: str) -> None:
        super().__init__(question)
        self.choices = choices


class BadField(Refused):
    """A form shows it under that field."""

    def __init__(self, field: str, words: str) -> None:
        super().__init__(words)
        self.field = field
