class Refused(Exception):
    """A request that changes nothing. The message tells the person why, and what to do."""


class SetupError(Exception):
    """Copydesk cannot start. The message names the setting to mend."""
