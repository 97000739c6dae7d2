"""One pipeline for our logs and the libraries', which no secret gets through."""

import logging
import sys
import threading
import warnings

import structlog
from structlog.typing import Processor

from bot.settings import Settings
from copydesk.telemetry.redaction import Redactor

_OURS = ("bot", "copydesk", "graph", "scheduler")


def configure_logs(settings: Settings, *, quiet: bool = False) -> None:
    """`quiet` changes the defaults to suit a person who is only trying things out."""
    level = (settings.copydesk_log_level or ("warning" if quiet else "info")).upper()
    form = settings.copydesk_log_format or ("text" if quiet or sys.stderr.isatty() else "json")
    redactor = Redactor(settings)
    context: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper("iso"),
        # As plain text: the richer tracebacks show local variables.
        structlog.processors.format_exc_info,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *context, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
    last: list[Processor] = [
        formatter.remove_processors_meta,
        lambda _, __, line: {key: redactor.data(value) for key, value in line.items()},
        structlog.processors.JSONRenderer()
        if form == "json"
        else structlog.dev.ConsoleRenderer(
            colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
        ),
    ]
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(processors=last, foreign_pre_chain=context))
    # Below a warning, libraries log whole requests.
    logging.basicConfig(
        handlers=[handler], level="ERROR" if level == "ERROR" else "WARNING", force=True
    )
    for name in _OURS:
        logging.getLogger(name).setLevel(level)
    _capture_standard_error()
    # Bolt warns at every start that it has the token twice: from our client and from the setting.
    logging.getLogger("slack_bolt.AsyncApp").addFilter(
        lambda line: not line.getMessage().endswith(("will be ignored.", "will be unused."))
    )
    # The model client steps down to another format by itself.
    warnings.filterwarnings("ignore", "This model does not support OpenAI's structured output")


def _capture_standard_error() -> None:
    """Python prints each of these straight to standard error."""
    log = logging.getLogger(__name__)
    sys.excepthook = lambda _, error, __: log.critical("crashed", exc_info=error)
    threading.excepthook = lambda crash: log.error("a thread crashed", exc_info=crash.exc_value)
    logging.captureWarnings(True)
    logging.raiseExceptions = False
