"""Does Copydesk answer a brief better than a plain prompt does? See docs/quality.md."""
