import logging
import sys
import warnings

import structlog


def configure_logs() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    # Bolt warns at every start that `authorize` makes the client's token redundant.
    logging.getLogger("slack_bolt.AsyncApp").addFilter(
        lambda line: "will be ignored" not in line.getMessage()
    )
    # The model client steps down to another format by itself.
    warnings.filterwarnings("ignore", "This model does not support OpenAI's structured output")
    # The default traceback shows local variables, and those hold tokens.
    renderer = structlog.dev.ConsoleRenderer(
        colors=sys.stderr.isatty(), exception_formatter=structlog.dev.plain_traceback
    )
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper("iso"),
            renderer,
        ],
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )
